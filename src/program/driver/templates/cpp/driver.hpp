// Calls a pasted C++ solution. The bytes that it reads and writes are described in wire.rs.
// This comes before the pasted code, so that no macro of that code can reach it.

#include <unistd.h>

namespace tribunal {

struct Channel {
    FILE* input = fdopen(dup(0), "rb");
    FILE* replies = fdopen(dup(1), "wb");
    std::string output;

    // Nothing that the code prints is held back, so that a crash loses none of it.
    Channel() {
        dup2(2, 1);
        setvbuf(stdout, nullptr, _IONBF, 0);
        std::cout.setf(std::ios::unitbuf);
    }
} channel;

struct Head {
    char tag;
    long long word;
};

inline Head read_head() {
    char bytes[9];
    if (fread(bytes, sizeof bytes, 1, channel.input) != 1) return {};
    Head head{bytes[0], 0};
    memcpy(&head.word, bytes + 1, 8);
    return head;
}

inline void write_head(char tag, long long word) {
    channel.output.append(1, tag).append(reinterpret_cast<char*>(&word), 8);
}

inline void require(bool fits) {
    if (fits) return;
    fputs("the code declares a parameter that cannot hold what the signature passes\n", stderr);
    _Exit(1);
}

template <class T, class = void> constexpr bool is_sequence = false;
template <class T> constexpr bool is_sequence<T, decltype(T().resize(0))> = true;
template <class T, class = void> constexpr bool is_tree = false;
template <class T> constexpr bool is_tree<T*, decltype(void(&T::left))> = true;

template <class Node> auto links_of(Node* node) {
    if constexpr (is_tree<Node*>) return std::array{&node->left, &node->right};
    else return std::array{&node->next};
}

template <class Node> Node* read_nodes(long long count) {
    std::vector<Node*> nodes(count + 1);
    for (long long number = 1; number <= count; number++) {
        if constexpr (std::is_constructible_v<Node, int>) nodes[number] = new Node(0);
        else nodes[number] = new Node();
    }
    for (long long number = 1; number <= count; number++) {
        nodes[number]->val = read_head().word;
        for (auto link : links_of(nodes[number])) *link = nodes[read_head().word];
    }
    return nodes[count > 0];
}

template <class T> T read() {
    auto [tag, word] = read_head();
    T value{};
    if constexpr (std::is_pointer_v<T>) {
        require(tag == (is_tree<T> ? 'T' : 'L'));
        value = read_nodes<std::remove_const_t<std::remove_pointer_t<T>>>(word);
    } else if constexpr (std::is_same_v<T, std::string>) {
        value.resize(tag == 's' ? word : 0);
        require(tag == 's' && fread(value.data(), 1, word, channel.input) == value.size());
    } else if constexpr (is_sequence<T>) {
        require(tag == '[' || tag == 'I');
        value.resize(word);
        for (auto&& item : value) item = read<typename T::value_type>();
    } else if constexpr (std::is_same_v<T, char>) {
        require(tag == 's' && word == 1);
        value = fgetc(channel.input);
    } else if (tag == 'd' && std::is_floating_point_v<T>) {
        double real;
        memcpy(&real, &word, 8);
        value = real;
    } else {
        require((tag == 'i' || tag == 'b') && (sizeof(T) > 4 || word == (long long)(T)word ||
                                               (std::is_unsigned_v<T> && word == (int)word)));
        value = word;
    }
    return value;
}

template <class Node> void write_nodes(Node* first) {
    std::vector<Node*> nodes(first != nullptr, first);
    std::unordered_map<const void*, long long> numbers{{nullptr, 0}, {first, nodes.size()}};
    for (size_t index = 0; index < nodes.size(); index++) {
        for (auto link : links_of(nodes[index])) {
            if (numbers.emplace(*link, nodes.size() + 1).second) nodes.push_back(*link);
        }
    }
    write_head(is_tree<Node*> ? 'T' : 'L', nodes.size());
    for (Node* node : nodes) {
        write_head('i', node->val);
        for (auto link : links_of(node)) write_head('i', numbers[*link]);
    }
}

template <class T> void write(const T& value) {
    if constexpr (std::is_same_v<T, bool>) {
        write_head('b', value);
    } else if constexpr (std::is_same_v<T, char>) {
        write(std::string_view(&value, 1));
    } else if constexpr (std::is_floating_point_v<T>) {
        double real = value;
        long long bits;
        memcpy(&bits, &real, 8);
        write_head('d', bits);
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
        std::string_view text = value;
        write_head('s', text.size());
        channel.output += text;
    } else if constexpr (std::is_pointer_v<T>) {
        write_nodes(value);
    } else if constexpr (std::is_convertible_v<T, long long>) {
        write_head('i', value);
    } else {
        write_head('[', std::distance(std::begin(value), std::end(value)));
        for (const auto& item : value) write<typename T::value_type>(item);
    }
}

template <class... T> struct Types {};

// The code's own type for a parameter, unless that is a view, which needs something to look at.
template <class Declared, class Given>
using Held = std::conditional_t<
    std::is_arithmetic_v<Declared> || is_sequence<Declared> ||
        (std::is_pointer_v<Declared> && std::is_class_v<std::remove_pointer_t<Declared>>),
    Declared, Given>;

template <class R, class C, class... A> Types<std::decay_t<A>...> params_of(R (C::*)(A...));
template <class R, class C, class... A> Types<std::decay_t<A>...> params_of(R (C::*)(A...) const);
template <class R, class... A> Types<std::decay_t<A>...> params_of(R (*)(A...));
Types<> params_of(...);

template <class... Declared, class... Given> auto read_arguments(Types<Declared...>, Types<Given...>) {
    read_head();
    // Braces, because they fix the order of reading.
    if constexpr (sizeof...(Declared) == sizeof...(Given)) {
        return std::tuple<Held<Declared, Given>...>{read<Held<Declared, Given>>()...};
    } else {
        return std::tuple<Given...>{read<Given>()...};
    }
}

// The arguments of one step. `target` is null where overloads hide what the code declares.
template <class... Given, class Target> auto arguments([[maybe_unused]] Target target) {
    return read_arguments(decltype(params_of(target))(), Types<Given...>());
}

inline void serve(void (*step)(long long method)) {
    for (Head batch; (batch = read_head()).tag;) {
        while (batch.word--) step(read_head().word);
        std::string values = std::exchange(channel.output, {});
        write_head('B', values.size());
        fwrite(channel.output.data(), 1, channel.output.size(), channel.replies);
        fwrite(values.data(), 1, values.size(), channel.replies);
        fflush(channel.replies);
        channel.output.clear();
    }
}

}  // namespace tribunal
