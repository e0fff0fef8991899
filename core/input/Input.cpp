#include "core/input/Input.h"

#include "core/Text.h"

#include <QDir>
#include <QFileInfo>
#include <QRegularExpression>
#include <QStringDecoder>

#include <array>

namespace irscope {
namespace {

using namespace std::string_view_literals;

const char* const kWhatIsRead =
    "irscope reads LLVM IR (.ll, .bc), SPIR-V (.spv, .spvasm), OpenCL C (.cl) and its own traces.";

struct TextFormat {
    Format format;
    const char* suffix;
    const char* pattern;
};

constexpr std::array kTextFormats{
    TextFormat{Format::SpirvText, "spvasm", R"(^\s*Op(Capability|MemoryModel)\b)"},
    TextFormat{
        Format::LlvmText, "ll",
        R"(^\s*((define|declare)\b.*@|target\s+(triple|datalayout)\b|source_filename\b|[!@][\w.]+\s*=))"},
    TextFormat{Format::OpenClC, "cl",
               R"(\b(__)?kernel\s+(void|__attribute__)|^\s*#\s*(include|pragma|define)\b)"},
};

std::optional<Format> binaryFormat(std::string_view bytes) {
    if (bytes.starts_with("BC\xc0\xde") || bytes.starts_with("\xde\xc0\x17\x0b"))
        return Format::LlvmBitcode;
    if (bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03"))
        return Format::SpirvBinary;
    return std::nullopt;
}

/// The name counts only where the content fits it too, or fits nothing.
std::optional<Format> textFormat(const QString& text, const QString& suffix) {
    std::optional<Format> byContent;
    std::optional<Format> byName;
    for (const TextFormat& candidate : kTextFormats) {
        const bool fits =
            text.contains(QRegularExpression(candidate.pattern, QRegularExpression::MultilineOption));
        if (suffix == candidate.suffix)
            byName = candidate.format;
        if (fits && (!byContent || byName == candidate.format))
            byContent = candidate.format;
    }
    return byContent ? byContent : byName;
}

/// Editors on Windows write byte order marks, and UTF-16.
std::string withoutByteOrderMark(const QByteArray& bytes) {
    const auto encoding = QStringConverter::encodingForData(bytes);
    return encoding ? QString(QStringDecoder(*encoding)(bytes)).toStdString() : bytes.toStdString();
}

bool looksBinary(std::string_view bytes) {
    const auto controls =
        std::ranges::count_if(bytes, [](unsigned char c) { return c < '\t' || (c > '\r' && c < ' '); });
    return contains(bytes, "\0"sv) || std::cmp_greater(controls * 50, bytes.size());
}

/// Gathers the headers that lie beside the source, so that a trace can be replayed without them.
void collectHeaders(const std::string& source, const QDir& folder, const QDir& root, Input& input) {
    static const QRegularExpression directive(R"re(^\s*#\s*include\s*"([^"\n]+)")re",
                                              QRegularExpression::MultilineOption);
    for (const QRegularExpressionMatch& match : directive.globalMatch(toQString(source))) {
        const QString name = match.captured(1);
        QFile file(folder.exists(name) ? folder.filePath(name) : root.filePath(name));
        const auto isThisOne = [&](const protocol::File& header) {
            return header.name == name.toStdString();
        };
        if (std::ranges::any_of(input.headers, isThisOne) || !QFileInfo(file).isFile() ||
            !file.open(QFile::ReadOnly))
            continue;
        const std::string header = withoutByteOrderMark(file.readAll());
        input.headers.push_back({.name = name.toStdString(), .bytes = header});
        collectHeaders(header, QFileInfo(file).dir(), root, input);
    }
}

} // namespace

QString Input::fileName() const {
    return QFileInfo(path).fileName();
}

Place Input::place(int line, int column) const {
    return {.file = path, .line = line, .column = column, .text = isText() ? bytes : ""};
}

Result<Input> loadInput(const QString& path) {
    const auto refuse = [&](const QString& cause, const QString& remedy) {
        return fail({.cause = cause, .remedy = remedy, .place = Place{.file = path}});
    };
    const QFileInfo info(path);
    QFile file(path);
    if (info.isDir())
        return refuse("this is a folder", kWhatIsRead);
    if (!file.open(QFile::ReadOnly))
        return refuse("cannot read the file: " + file.errorString(), "Check its path and its permissions.");

    const QByteArray content = file.readAll();
    if (const auto format = binaryFormat({content.constData(), static_cast<std::size_t>(content.size())}))
        return Input{.path = path, .format = *format, .bytes = content.toStdString()};

    Input input{.path = path, .bytes = withoutByteOrderMark(content)};
    const QString text = toQString(input.bytes);
    if (text.trimmed().isEmpty())
        return refuse("the file is empty", kWhatIsRead);
    if (looksBinary(input.bytes))
        return refuse("the file is binary, but neither LLVM bitcode nor SPIR-V", kWhatIsRead);
    const auto format = textFormat(text, info.suffix().toLower());
    if (!format)
        return refuse("the text is in no language that irscope recognises", kWhatIsRead);

    input.format = *format;
    if (input.format == Format::OpenClC)
        collectHeaders(input.bytes, info.dir(), info.dir(), input);
    return input;
}

} // namespace irscope
