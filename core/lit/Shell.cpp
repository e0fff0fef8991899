#include "core/lit/Shell.h"

#include <QRegularExpression>

namespace irscope::lit {
namespace {

const char* const kWhatIsUnderstood =
    "irscope runs RUN lines without a shell. It understands quotes, pipes, redirections, &&, || and `;`.";

class Parser {
public:
    explicit Parser(const QString& line) : line_(line) {}

    Result<std::vector<Pipe>> parse() {
        std::vector<Pipe> pipes(1);
        while (true) {
            Command command = TRY(readCommand());
            if (command.program.isEmpty()) {
                if (!atEnd() || !pipes.back().commands.empty() ||
                    pipes.back().runsAfter != Pipe::After::Anything)
                    return fail("a command is missing in this RUN line", kWhatIsUnderstood);
                pipes.pop_back();
                return pipes;
            }
            pipes.back().commands.push_back(std::move(command));
            if (atEnd())
                return pipes;
            if (accept("|&"))
                pipes.back().commands.back().redirections.push_back(
                    {.kind = Redirection::Kind::Duplicate, .descriptor = 2, .target = "1"});
            else if (accept("&&"))
                pipes.push_back({.runsAfter = Pipe::After::Success});
            else if (accept("||"))
                pipes.push_back({.runsAfter = Pipe::After::Failure});
            else if (accept(";"))
                pipes.emplace_back();
            else if (!accept("|"))
                return unsupported();
        }
    }

private:
    bool atEnd() const { return at_ >= line_.size(); }

    bool accept(const char* text) {
        const bool isNext = QStringView(line_).sliced(at_).startsWith(QLatin1String(text));
        at_ += isNext ? static_cast<qsizetype>(qstrlen(text)) : 0;
        return isNext;
    }

    void skipSpaces() {
        while (!atEnd() && line_[at_].isSpace())
            ++at_;
        if (accept("#"))
            at_ = line_.size();
    }

    tl::unexpected<Error> unsupported() const {
        return fail("unsupported shell syntax at `" + line_.mid(at_, 20) + '`', kWhatIsUnderstood);
    }

    Result<Command> readCommand() {
        Command command;
        QStringList words;
        for (skipSpaces(); !atEnd(); skipSpaces()) {
            if (TRY(readRedirection(command)))
                continue;
            if (QStringView(u"|&;").contains(line_[at_]))
                break;
            words << TRY(readWord());
        }
        for (; words.size() > 1 && words.front() == "not"; words.removeFirst()) {
            if (words[1] == "--crash") {
                command.expectsCrash = true;
                words.removeFirst();
            } else {
                command.negated = !command.negated;
            }
        }
        command.program = words.value(0);
        command.arguments = words.mid(1);
        return command;
    }

    Result<bool> readRedirection(Command& command) {
        static const QRegularExpression start(R"(\G(?:([012&]?)(>>|>&|>)|0?<))");
        const QRegularExpressionMatch match = start.match(line_, at_);
        if (!match.hasMatch())
            return false;
        at_ = match.capturedEnd();
        skipSpaces();
        const QString target = TRY(readWord());
        const QString arrow = match.captured(2);
        const int descriptor = arrow.isEmpty() ? 0 : match.captured(1) == "2" ? 2 : 1;
        using enum Redirection::Kind;
        if (arrow == ">&" && (target == "1" || target == "2")) {
            command.redirections.push_back({.kind = Duplicate, .descriptor = descriptor, .target = target});
            return true;
        }
        command.redirections.push_back({.kind = arrow.isEmpty() ? Read
                                                : arrow == ">>" ? Append
                                                                : Write,
                                        .descriptor = descriptor,
                                        .target = target});
        if (arrow == ">&" || match.captured(1) == "&")
            command.redirections.push_back({.kind = Duplicate, .descriptor = 2, .target = "1"});
        return true;
    }

    bool startsExpansion() const {
        static const QRegularExpression expansion(R"(\G(`|\$[\w({?@*#!$]))");
        return expansion.match(line_, at_).hasMatch();
    }

    Result<QString> readWord() {
        QString word;
        const qsizetype start = at_;
        while (!atEnd() && !line_[at_].isSpace() && !QStringView(u"|&;<>()").contains(line_[at_])) {
            if (startsExpansion())
                return unsupported();
            const QChar next = line_[at_++];
            if (next == u'\'' || next == u'"')
                word += TRY(readQuoted(next));
            else
                word += next == u'\\' && !atEnd() ? line_[at_++] : next;
        }
        if (at_ == start)
            return unsupported();
        return word;
    }

    Result<QString> readQuoted(QChar quote) {
        QString text;
        for (; !atEnd() && line_[at_] != quote; text += line_[at_++]) {
            if (quote != u'"')
                continue;
            if (startsExpansion())
                return unsupported();
            if (line_[at_] == u'\\' && at_ + 1 < line_.size() &&
                QStringView(u"\"\\$`").contains(line_[at_ + 1]))
                ++at_;
        }
        if (atEnd())
            return fail("a quote is not closed in this RUN line", "Close it.");
        ++at_;
        return text;
    }

    const QString& line_;
    qsizetype at_ = 0;
};

} // namespace

Result<std::vector<Pipe>> parseShell(const QString& line) {
    return Parser(line).parse();
}

} // namespace irscope::lit
