#include "core/support/Postmortem.h"

#include "core/support/Demangling.h"
#include "core/support/Text.h"

#include <QFile>
#include <QRegularExpression>

#include <cstring>

namespace irscope {
namespace {

constexpr qint64 kMaxOutput = 16 << 20;

} // namespace

std::string describeSignal(int signal) {
    const char* name = sigabbrev_np(signal);
    if (name == nullptr)
        return "crashed with signal " + std::to_string(signal);
    return std::string("crashed: ") + sigdescr_np(signal) + " (SIG" + name + ")";
}

std::string readOutputFrom(const QString& path, std::uint64_t offset) {
    QFile file(path);
    if (!file.open(QFile::ReadOnly))
        return {};
    // Of a flood, the end says most about the death.
    file.seek(std::max(static_cast<qint64>(offset), file.size() - kMaxOutput));
    return file.readAll().toStdString();
}

std::string readBacktrace(const QString& path) {
    // glibc writes "/lib/libigc.so.1(symbol+0x1f)[0x7f...]"; without a symbol, the offset is into the file.
    static const QRegularExpression frame(
        R"(^(?:.*/)?([^/(]+)\(([^+)]*)(\+0x[0-9a-f]+)?\) ?\[0x[0-9a-f]+\]$)");
    QString text;
    int number = 0;
    for (const QString& line : toQString(readOutputFrom(path, 0)).split(u'\n', Qt::SkipEmptyParts)) {
        const QRegularExpressionMatch match = frame.match(line);
        if (!match.hasMatch()) {
            text += line + u'\n';
        } else if (number > 0 || !match.captured(1).startsWith("irscope-worker")) {
            const QString place =
                match.captured(2).isEmpty()
                    ? match.captured(1) + match.captured(3)
                    : demangled(match.captured(2)) + match.captured(3) + " in " + match.captured(1);
            text += QString("#%1 %2\n").arg(number++, -2).arg(place);
        }
    }
    return text.toStdString();
}

std::optional<Culprit> culpritIn(const std::string& backtrace) {
    static const QRegularExpression note(R"(^Running pass '(.+)' on (?:function '@(.+)'|.*)$)",
                                         QRegularExpression::MultilineOption);
    const QRegularExpressionMatch match = note.match(toQString(backtrace));
    if (!match.hasMatch() || match.captured(1).contains("Pass Manager") ||
        match.captured(1) == "irscope probe")
        return std::nullopt;
    return Culprit{.pass = match.captured(1).toStdString(), .function = match.captured(2).toStdString()};
}

} // namespace irscope
