// Takes off a text what editors, shells and web pages have put around it.
#pragma once

#include <QStringList>

#include <string>

namespace irscope {

/// To UTF-8, without a byte order mark. Each of these adds a note for what it has stripped.
std::string decoded(std::string bytes, QStringList& notes);

/// Without carriage returns, time stamps, a Markdown fence or a gutter of line numbers.
std::string cleaned(std::string text, QStringList& notes);

} // namespace irscope
