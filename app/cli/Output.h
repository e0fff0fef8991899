// Results go to standard output; errors, warnings and progress to standard error.
#pragma once

#include "app/cli/Command.h"

#include <QJsonDocument>

namespace irscope::cli {

void print(std::string_view text);
void print(const QJsonDocument& json);
void printLine(const QString& line);
/// The first column is aligned to the left, and the others to the right.
void printTable(const std::vector<QStringList>& rows);
void printDiff(std::string_view diff);

/// Passes the status on, unless the output could not be written.
Result<ExitStatus> flushOutput(ExitStatus status);

void printError(const Error& error);
void printNote(const QString& text);

/// An empty warning prints nothing.
void printWarning(const QString& warning);

/// Asks for a yes on the terminal. Without one, the answer is no.
bool confirm(const QString& question);

/// Only on a terminal, and never with NO_COLOR set.
bool wantsColor();

/// Overwrites the last one; an empty one clears the line. Shown only on a terminal.
void showProgress(const QString& line);

} // namespace irscope::cli
