// Errors are values that say what went wrong and what to do about it.
#pragma once

#include <QStringList>

#include <optional>
#include <tl/expected.hpp>

namespace irscope {

/// Where in a file the trouble is. Lines and columns count from 1; 0 means that there is none.
struct Place {
    QString file;
    int line = 0;
    int column = 0;
    std::string text; ///< the whole file, if it is text
};

struct Error {
    QString cause;
    QString remedy;
    std::optional<Place> place;
    QStringList programs; ///< if the input holds several, of which the user has to pick one: "ID description"
};

template <typename T = void>
using Result = tl::expected<T, Error>;

inline tl::unexpected<Error> fail(Error error) {
    return tl::unexpected(std::move(error));
}

inline tl::unexpected<Error> fail(QString cause, QString remedy = {}) {
    return fail({.cause = std::move(cause), .remedy = std::move(remedy)});
}

/// "file:3:7", or as much of that as is known.
QString toString(const Place& place);

/// As compilers print errors: place and cause, the line with a caret under it, and the remedy.
QString toString(const Error& error);

/// For the window: cause and remedy, without the place.
QString toSentences(const Error& error);

namespace detail {
template <typename T>
T valueOf(Result<T>&& result) {
    if constexpr (!std::is_void_v<T>)
        return *std::move(result);
}
} // namespace detail

} // namespace irscope

/// The value of a `Result`; if it holds an error, the enclosing function returns that.
#define TRY(...)                                                                                             \
    ::irscope::detail::valueOf(({                                                                            \
        auto tried = (__VA_ARGS__);                                                                          \
        if (!tried)                                                                                          \
            return ::irscope::fail(std::move(tried.error()));                                                \
        std::move(tried);                                                                                    \
    }))
