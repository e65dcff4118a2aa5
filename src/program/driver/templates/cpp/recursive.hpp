// Lets a lambda that starts with `this auto&& self` compile where C++23 is missing. The pasted
// code has these macros around each such lambda and in place of its `this`.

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

}  // namespace tribunal
