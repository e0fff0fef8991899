// Any text as code in Markdown, whatever backticks it has.
#pragma once

#include <QString>

namespace irscope::repro {

inline constexpr int kMaxQuotedLines = 60;

QString code(const QString& text);
/// Lines beyond `kMaxQuotedLines` are left out.
QString block(const QString& text, const QString& language = {});

} // namespace irscope::repro
