// Lets lambdas that LeetCode's clang accepts compile with g++, and before C++23. The macros are
// put into the pasted code by cpp_lambdas.rs, and leave it as it was where the compiler can do it.

#ifdef __clang__
#define TRIBUNAL_CAPTURE(...)
#define TRIBUNAL_SIZEOF(array) sizeof(array)
#else
#define TRIBUNAL_CAPTURE(...) , __VA_ARGS__
#define TRIBUNAL_SIZEOF(array) tribunal_sizeof_##array
#endif

#if __cpp_explicit_this_parameter || __clang_major__ >= 18
#define TRIBUNAL_RECURSIVE
#define TRIBUNAL_THIS this
#else
#define TRIBUNAL_RECURSIVE tribunal::Recursive
#define TRIBUNAL_THIS
#endif

namespace tribunal {

// What the lambda gets as `self`. Its result type is asked for only inside the lambda, by when a
// `return` has fixed it.
template <class Lambda> struct Self {
    Lambda& lambda;

    template <class... A>
    auto operator()(A&&... a) const -> decltype(lambda(*this, std::forward<A>(a)...)) {
        return lambda(*this, std::forward<A>(a)...);
    }
};

template <class Lambda> struct Recursive {
    mutable Lambda lambda;

    explicit Recursive(Lambda lambda) : lambda(std::move(lambda)) {}

    template <class... A> decltype(auto) operator()(A&&... a) const {
        const Self<Lambda> self{lambda};
        return lambda(self, std::forward<A>(a)...);
    }
};

// An array of variable size as a lambda sees it. The strides are in bytes, outermost first.
template <class T, size_t Outer> struct View {
    T* first;
    std::array<size_t, Outer> strides;

    operator void*() const { return first; }

    auto operator[](ptrdiff_t index) const {
        T* row = (T*)((char*)first + index * strides[0]);
        if constexpr (Outer == 1) {
            return row;
        } else {
            View<T, Outer - 1> inner{row, {}};
            for (size_t level = 1; level < Outer; level++) inner.strides[level - 1] = strides[level];
            return inner;
        }
    }
};

template <class T, class... Strides> auto view(T* first, Strides... strides) {
    if constexpr (sizeof...(strides) == 0) return first;
    else return View<T, sizeof...(strides)>{first, {strides...}};
}

}  // namespace tribunal
