#include "core/job/Cleaning.h"

#include "core/support/Text.h"

#include <QRegularExpression>
#include <QStringDecoder>

#include <algorithm>
#include <charconv>
#include <optional>

namespace irscope {
namespace {

using Lines = std::vector<std::string_view>;

constexpr std::size_t kMinGutterLines = 2;

bool replaceAll(std::string& text, std::string_view from, std::string_view to) {
    if (!contains(text, from))
        return false;
    std::string result;
    result.reserve(text.size());
    std::size_t start = 0;
    for (std::size_t at = 0; (at = text.find(from, start)) != std::string::npos; start = at + from.size())
        result.append(text, start, at - start).append(to);
    text = result.append(text, start);
    return true;
}

bool stripColours(std::string& text) {
    static const QRegularExpression code(R"(\e\[[\d;]*[mK]|\e_bk;t=\d+\a)");
    if (!contains(text, "\033[") && !contains(text, "\033_bk;"))
        return false;
    text = toBytes(toQString(text).remove(code));
    return true;
}

/// As CI systems put them before each line: GitHub's, with the job and step that `gh` adds; GitLab's, with
/// its stream; Jenkins's; and Docker's. Output that went around the runner may lack them.
bool stripTimeStamps(Lines& lines) {
    static const QRegularExpression stamp(
        R"(\A(?:(?:[^\t]*\t[^\t]*\t)?\x{FEFF}?\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?)"
        R"((?: \d\d[OE]\+?)?|#\d+ \d+\.\d+)(?= |\z))");
    const auto lengthOfStamp = [](std::string_view line) {
        constexpr std::size_t kLongest = 256;
        return toBytes(stamp.match(toQString(line.substr(0, kLongest))).captured()).size();
    };
    constexpr std::size_t kSample = 200;
    const std::size_t stride = lines.size() / kSample + 1;
    std::size_t stamped = 0;
    for (std::size_t index = 0; index < lines.size(); index += stride)
        stamped += lengthOfStamp(lines[index]) > 0 ? stride : 0;
    if (2 * stamped <= lines.size())
        return false;

    std::vector<std::string_view*> rests;
    std::size_t gap = std::string_view::npos;
    for (std::string_view& line : lines)
        if (const std::size_t length = lengthOfStamp(line); length > 0) {
            line.remove_prefix(length);
            gap = std::min(gap, line.find_first_not_of(' '));
            rests.push_back(&line);
        }
    for (std::string_view* rest : rests)
        rest->remove_prefix(std::min(gap, rest->size()));
    return true;
}

bool isFence(std::string_view line) {
    return trimmed(line).starts_with("```") || trimmed(line).starts_with("~~~");
}

/// Keeps the longest block. A fence inside a C comment belongs to the program.
bool stripFence(Lines& lines) {
    Lines longest;
    for (auto opening = std::ranges::find_if(lines, isFence); opening != lines.end();) {
        const auto isComment = [](std::string_view line) { return contains(line, "/*"); };
        if (std::any_of(lines.begin(), opening, isComment) && longest.empty())
            return false;
        const auto closing = std::find_if(opening + 1, lines.end(), isFence);
        if (std::cmp_greater(closing - opening - 1, longest.size()))
            longest.assign(opening + 1, closing);
        opening = closing == lines.end() ? closing : std::find_if(closing + 1, lines.end(), isFence);
    }
    if (longest.empty())
        return false;
    lines = std::move(longest);
    return true;
}

/// Takes a number off the start of the line.
std::optional<long> takeNumber(std::string_view& line) {
    line.remove_prefix(std::min(line.find_first_not_of(" \t|"), line.size()));
    long number = 0;
    const auto [end, error] = std::from_chars(line.data(), line.data() + line.size(), number);
    line.remove_prefix(end - line.data());
    return error == std::errc() && number >= 0 && number < 1'000'000'000 ? std::optional(number)
                                                                         : std::nullopt;
}

bool isStray(std::string_view line) {
    return line.find_first_not_of(" \t|") == std::string_view::npos;
}

/// A table of two cells, numbers and code, copies as all the numbers and then all the code.
bool stripNumbersAbove(Lines& lines) {
    std::optional<long> last;
    std::size_t count = 0;
    auto line = lines.begin();
    for (; line != lines.end(); ++line) {
        std::string_view rest = *line;
        std::size_t own = 0;
        std::optional<long> next = last;
        for (std::optional<long> number;
             !isStray(rest) && (number = takeNumber(rest)) && (!next || *number == *next + 1); ++own)
            next = number;
        if (!isStray(rest) || (own == 0 && !isStray(*line)))
            break;
        last = next;
        count += own;
    }
    if (count < kMinGutterLines || line == lines.end())
        return false;
    lines.erase(lines.begin(), line);
    std::erase_if(lines, [](std::string_view each) { return isStray(each) && contains(each, "|"); });
    return true;
}

/// All lines that say anything have to count up, so a block's label is never taken for one.
bool stripNumbersBeside(Lines& lines) {
    Lines rests;
    std::optional<long> last;
    for (std::string_view line : lines) {
        if (isStray(line))
            continue;
        const std::optional<long> number = takeNumber(line);
        if (!number || (last && *number <= *last))
            return false;
        last = number;
        rests.push_back(line);
    }
    for (const std::string_view separator : {"|", "│", ":", ".", "→"})
        if (std::ranges::all_of(rests, [&](std::string_view rest) {
                return trimmed(rest).empty() || trimmed(rest).starts_with(separator);
            }))
            for (std::string_view& rest : rests)
                rest = textAfter(rest, separator);
    std::size_t indent = std::string_view::npos;
    for (const std::string_view rest : rests)
        indent = std::min(indent, rest.find_first_not_of(" \t"));
    if (rests.size() < kMinGutterLines || indent == std::string_view::npos)
        return false;
    for (std::string_view& rest : rests)
        rest.remove_prefix(std::min(indent, rest.size()));
    lines = std::move(rests);
    return true;
}

} // namespace

std::string decoded(std::string bytes, QStringList& notes) {
    const QByteArrayView view(bytes.data(), std::ssize(bytes));
    std::optional<QStringConverter::Encoding> encoding = QStringConverter::encodingForData(view);
    // Without a mark, UTF-16 shows by the zero beside each ASCII character.
    if (!encoding && bytes.size() >= 8 && bytes.size() % 2 == 0)
        for (const std::size_t high : {1, 0})
            if (std::ranges::all_of(std::array{0, 2, 4, 6}, [&](int at) {
                    return bytes[at + high] == '\0' && bytes[at + 1 - high] >= '\t';
                }))
                encoding = high == 1 ? QStringConverter::Utf16LE : QStringConverter::Utf16BE;
    if (!encoding)
        return bytes;
    notes << (*encoding == QStringConverter::Utf8 ? "A byte order mark was stripped."
                                                  : QString("The text was converted from %1.")
                                                        .arg(QStringConverter::nameForEncoding(*encoding)));
    return QString(QStringDecoder(*encoding)(view)).toStdString();
}

std::string cleaned(std::string text, QStringList& notes) {
    // A test is written back when it is edited, so it keeps its line ends. LLVM reads either kind.
    if ((!contains(text, "RUN:") && replaceAll(text, "\r\n", "\n")) ||
        (!contains(text, "\n") && replaceAll(text, "\r", "\n")))
        notes << "Carriage returns were stripped.";
    if (stripColours(text))
        notes << "A terminal's colour codes were stripped.";
    if (replaceAll(text, "\xc2\xa0", " "))
        notes << "Non-breaking spaces were replaced.";

    Lines lines = splitLines(text);
    const qsizetype earlier = notes.size();
    if (stripTimeStamps(lines))
        notes << "Time stamps were stripped.";
    if (stripFence(lines))
        notes << "A Markdown fence, and what stood around it, was stripped.";
    if (stripNumbersAbove(lines) || stripNumbersBeside(lines))
        notes << "Line numbers were stripped.";
    if (notes.size() == earlier)
        return text;
    std::string result;
    for (const std::string_view line : lines)
        result.append(line).push_back('\n');
    return result;
}

} // namespace irscope
