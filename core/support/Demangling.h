// C++ and OpenCL names as their authors wrote them.
#pragma once

#include <QString>

#include <cxxabi.h>
#include <memory>

namespace irscope {

/// A name that is not mangled stays as it is.
inline QString demangled(const QString& symbol) {
    if (!symbol.startsWith("_Z"))
        return symbol; // or "f" would become "float"
    const std::unique_ptr<char, decltype(&std::free)> name(
        abi::__cxa_demangle(qUtf8Printable(symbol), nullptr, nullptr, nullptr), &std::free);
    return name ? QString(name.get()) : symbol;
}

} // namespace irscope
