#include "app/cli/Output.h"

#include "core/support/Text.h"

#include <cstdio>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace irscope::cli {

void print(std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stdout);
}

void print(const QJsonDocument& json) {
    print(json.toJson().toStdString());
}

void printTable(const std::vector<QStringList>& rows) {
    std::map<qsizetype, qsizetype> widths;
    for (const QStringList& row : rows)
        for (qsizetype column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], row[column].size());
    for (const QStringList& row : rows) {
        QString line = row.value(0).leftJustified(widths[0]);
        for (qsizetype column = 1; column < row.size(); ++column)
            line += row[column].rightJustified(widths[column] + 2);
        printLine(line);
    }
}

void printDiff(std::string_view diff) {
    if (!wantsColor()) {
        print(diff);
        return;
    }
    for (const std::string_view line : splitLines(diff)) {
        const bool isHeader = line.starts_with("--- ") || line.starts_with("+++ ");
        print(isHeader                ? "\033[1m"
              : line.starts_with('-') ? "\033[31m"
              : line.starts_with('+') ? "\033[32m"
              : line.starts_with('@') ? "\033[36m"
                                      : "");
        print(line);
        print("\033[0m\n");
    }
}

void printLine(const QString& line) {
    print(line.toStdString() + '\n');
}

Result<ExitStatus> flushOutput(ExitStatus status) {
    const bool failed = std::fflush(stdout) != 0 || std::ferror(stdout) != 0;
    // A reader that has seen enough, as `head` has, ends irscope with SIGPIPE, unless the caller ignores
    // that.
    pollfd output{.fd = STDOUT_FILENO};
    const bool readerHasLeft = poll(&output, 1, 0) > 0 && (output.revents & (POLLERR | POLLHUP)) != 0;
    if (failed && !readerHasLeft)
        return fail("cannot write the output", "Check that the disk has room.");
    return status;
}

void printError(const Error& error) {
    printNote((error.place ? "" : "irscope: ") + toString(error).trimmed());
}

void printNote(const QString& text) {
    std::fprintf(stderr, "%s\n", qUtf8Printable(text));
}

void printWarning(const QString& warning) {
    if (!warning.isEmpty())
        printNote("irscope: warning: " + warning);
}

bool confirm(const QString& question) {
    if (isatty(STDIN_FILENO) == 0 || isatty(STDERR_FILENO) == 0)
        return false;
    std::fprintf(stderr, "%s [y/N] ", qUtf8Printable(question));
    return std::tolower(std::getchar()) == 'y';
}

bool wantsColor() {
    return isatty(STDOUT_FILENO) != 0 && qEnvironmentVariableIsEmpty("NO_COLOR") && qgetenv("TERM") != "dumb";
}

void showProgress(const QString& line) {
    winsize terminal{};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) == 0)
        std::fprintf(stderr, "\r\033[K%s",
                     qUtf8Printable(line.left(terminal.ws_col > 0 ? terminal.ws_col - 1 : 79)));
}

} // namespace irscope::cli
