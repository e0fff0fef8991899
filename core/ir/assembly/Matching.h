// Lets regular expressions find positions in a line of bytes.
#pragma once

#include "core/support/Edits.h"

#include <QRegularExpression>

namespace irscope {

/// Each byte stays one character, so that positions in the result are positions in the line.
inline QString asLatin1(std::string_view bytes) {
    return QString::fromLatin1(bytes.data(), static_cast<qsizetype>(bytes.size()));
}

inline Span spanOf(const QRegularExpressionMatch& match, qsizetype offset) {
    return {.begin = static_cast<std::uint32_t>(offset + match.capturedStart()),
            .end = static_cast<std::uint32_t>(offset + match.capturedEnd())};
}

} // namespace irscope
