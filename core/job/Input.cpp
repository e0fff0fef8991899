#include "core/job/Input.h"

#include "core/job/Archive.h"
#include "core/job/Cleaning.h"
#include "core/job/CodeObject.h"
#include "core/job/Containers.h"
#include "core/job/DumpNames.h"
#include "core/job/Folders.h"
#include "core/job/Jits.h"
#include "core/job/Pieces.h"
#include "core/job/ShaderStages.h"
#include "core/job/Spirv.h"
#include "core/protocol/Containers.h"
#include "core/support/Files.h"
#include "core/support/Text.h"

#include <QDir>
#include <QFileInfo>
#include <QRegularExpression>

#include <array>

namespace irscope {
namespace {

using namespace std::string_view_literals;

const char* const kWhatIsRead =
    "irscope reads LLVM IR and MIR, SPIR-V, HIP, CUDA, OpenCL C, GLSL, HLSL, MLIR, GPU assembly, offload "
    "bundles, IGC's "
    "dumps and its own traces. In a log it looks for LLVM's `*** IR Dump` and MLIR's `// -----// IR Dump`.";

struct TextFormat {
    Format format;
    const char* suffix;
    const char* pattern;
};

constexpr int kMaxWrappings = 3;

constexpr const char* kListingPattern =
    R"(^(//\.kernel |\.kernel "|\s*\.target\s+sm_|\s*\.amdgcn_target |\s*(s_endpgm|s_setpc_b64)\b))";

constexpr std::array kTextFormats{
    TextFormat{Format::Mir, "mir", R"(^body: +\|)"},
    TextFormat{Format::SpirvText, "spvasm", R"(^\s*Op(Capability|MemoryModel)\b)"},
    TextFormat{
        Format::LlvmText, "ll",
        R"(^\s*((define|declare)\b.*@|target\s+(triple|datalayout)\b|source_filename\b|[!@][\w.]+\s*=))"},
    TextFormat{Format::Shader, "glsl",
               R"(^\s*#\s*version\s+\d{3}|^\s*\[\s*numthreads\s*\(|\)\s*:\s*SV_\w+|\w\s*:\s*SV_\w+\s*;)"},
    TextFormat{Format::Source, "hip", R"(\b__global__\b)"},
    TextFormat{Format::OpenClC, "cl",
               R"(\b(__)?kernel\s+(void|__attribute__)|^\s*#\s*(include|pragma|define)\b)"},
    TextFormat{Format::Mlir, "mlir", R"(^(module\b.*\{|"builtin\.module"|\s*\w+\.func .*@))"},
    TextFormat{Format::Listing, "s", kListingPattern},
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
        if (suffix == candidate.suffix && (fits || candidate.format != Format::Listing))
            byName = candidate.format;
        if (fits && (!byContent || byName == candidate.format))
            byContent = candidate.format;
    }
    return byContent ? byContent : byName;
}

bool isLog(std::string_view text) {
    return std::ranges::any_of(std::array{"\n*** IR Dump "sv, "\n; *** IR Dump "sv, "\n# *** IR Dump "sv},
                               [&](std::string_view banner) {
                                   return text.starts_with(banner.substr(1)) || contains(text, banner);
                               });
}

bool looksBinary(std::string_view bytes) {
    const auto controls =
        std::ranges::count_if(bytes, [](unsigned char c) { return c < '\t' || (c > '\r' && c < ' '); });
    return contains(bytes, "\0"sv) || std::cmp_greater(controls * 50, bytes.size());
}

class Recognizer {
public:
    Recognizer(const QString& path, const LoadOptions& options) : input_{.path = path}, options_(options) {}

    Result<Input> recognize(std::string bytes) {
        for (int wrappings = 0; wrappings < kMaxWrappings && (isContainer(bytes) || looksLikeArchive(bytes));
             ++wrappings) {
            if (isContainer(bytes))
                bytes = TRY(pickProgram(bytes));
            else if (std::optional<std::string> only = TRY(unpack(bytes)))
                bytes = *std::move(only);
            else
                return Input{.path = input_.path, .format = Format::Dumps};
        }
        const std::optional<Format> binary = binaryFormat(bytes);
        input_.bytes = binary ? std::move(bytes) : decoded(std::move(bytes), input_.notes);
        input_.format = binary ? *binary : TRY(recognizeText());
        if (!options_.takesWhole)
            TRY(pickPiece());
        return std::move(input_);
    }

private:
    tl::unexpected<Error> refuse(const QString& cause, const QString& remedy = kWhatIsRead) const {
        return fail({.cause = cause, .remedy = remedy, .place = Place{.file = input_.path}});
    }

    Result<Format> recognizeText() {
        const QString suffix = suffixOf(input_.path);
        const bool isNamedSource = options_.isBuilt || suffix == "hip" || suffix == "cu";
        if (isNamedSource && !looksBinary(input_.bytes) && !trimmed(input_.bytes).empty())
            return Format::Source;
        input_.bytes = cleaned(std::move(input_.bytes), input_.notes);
        if (looksBinary(input_.bytes))
            return refuse("the file is binary, but neither LLVM bitcode nor SPIR-V");
        if (input_.bytes.starts_with("// -----// IR Dump ") ||
            contains(input_.bytes, "\n// -----// IR Dump "))
            return Format::Mlir;
        if (isLog(input_.bytes))
            return Format::Log;
        const QString text = toQString(input_.bytes);
        if (text.trimmed().isEmpty())
            return refuse("the file is empty");
        const bool isNamedShader =
            suffix == "hlsl" || (shaderStageNamed(suffix) != nullptr && suffix.size() <= 5);
        const std::optional<Format> format = textFormat(text, isNamedShader ? "glsl" : suffix);
        if (format == Format::Mir && !input_.bytes.ends_with('\n'))
            input_.bytes += '\n'; // LLVM's reader of YAML needs it
        return format ? Result<Format>(*format)
                      : refuse("the text is in no language that irscope recognises");
    }

    /// Its one file; nothing if it holds dumps.
    Result<std::optional<std::string>> unpack(std::string_view archive) {
        int count = 0;
        bool hasDumps = false;
        std::string only;
        const Result<> visited =
            visitArchive(archive, [&](const QString& name, const auto& read) -> Result<> {
                hasDumps = DumpName::parse(name).has_value();
                if (hasDumps)
                    return fail("no need to read on");
                only = ++count == 1 ? TRY(read()) : std::string();
                return {};
            });
        if (hasDumps)
            return std::nullopt;
        if (!visited)
            return refuse(visited.error().cause, visited.error().remedy);
        if (count != 1)
            return refuse(QString("the archive has %1 files, and none of IGC's dumps").arg(count),
                          "Unpack it, and open one of them.");
        input_.notes << "The file was unpacked.";
        return only;
    }

    Result<std::string> pickProgram(std::string_view container) {
        std::vector<protocol::File> all = TRY(programsIn(container));
        if (all.empty())
            return refuse("this binary holds no LLVM IR or SPIR-V for a device, and no code object of AMD's",
                          "Have clang keep the device's IR, with -fgpu-rdc, -emit-llvm or --save-temps.");
        std::vector<Candidate> candidates;
        candidates.reserve(all.size());
        for (const protocol::File& program : all)
            candidates.push_back({.name = toQString(program.name)});
        const std::size_t index = TRY(chooseProgram(candidates, options_, input_.path));
        if (!all[index].name.empty())
            input_.notes << "This is the file's part '" + candidates[index].name + "'.";
        static const QRegularExpression device(R"(-((?:gfx|sm_)\w+(?::[\w:+-]+)?)\z)");
        if (const QRegularExpressionMatch named = device.match(candidates[index].name); named.hasMatch())
            input_.provenance = {.device = named.captured(1), .deviceFile = "the file's part"};
        if (!protocol::isCodeObject(all[index].bytes))
            return std::move(all[index].bytes);
        input_.notes << "The code object was disassembled. It has no comments, so its spills are counted but "
                        "not marked.";
        return listingOfCodeObject(all[index].bytes);
    }

    Result<> pickPiece() {
        const std::vector<TextPiece> pieces = piecesOf(input_.bytes, input_.format);
        if (pieces.front().text.size() == input_.bytes.size() &&
            (input_.format != Format::Log || options_.program.isEmpty()))
            return {};
        std::vector<Candidate> candidates;
        std::ranges::transform(pieces, std::back_inserter(candidates), &TextPiece::candidate);
        const TextPiece& piece = pieces[TRY(chooseProgram(candidates, options_, input_.path))];
        input_.notes << "This is the text's part '" + piece.candidate.name + "'.";
        input_.bytes = std::string(piece.text);
        return {};
    }

    Input input_;
    const LoadOptions& options_;
};

} // namespace

QString Input::fileName() const {
    return QFileInfo(path).fileName();
}

std::string Input::readableText() const {
    return isSpirv() ? readSpirv(*this).value_or(SpirvModule()).text : isText() ? bytes : "";
}

Place Input::place(int line, int column) const {
    return {.file = path, .line = line, .column = column, .text = isText() ? bytes : ""};
}

Result<Input> loadInput(const QString& path, const LoadOptions& options) {
    if (QFileInfo(path).isDir())
        return loadFolder(path, options);
    QFile file;
    if (path != "-" || !file.open(stdin, QFile::ReadOnly))
        TRY(openForReading(file, path));
    Result<Input> input = recognizeInput(path == "-" ? "stdin" : path, file.readAll().toStdString(), options);
    if (input && input->format == Format::Dumps && (path == "-" || file.isSequential()))
        return fail("an archive of dumps cannot be read from a pipe", "Save it to a file, and open that.");
    if (input && input->isLlvm() && input->provenance.empty() && !file.isSequential())
        input->provenance = deviceBeside(path);
    return input;
}

Result<Input> recognizeInput(const QString& path, std::string bytes, const LoadOptions& options) {
    return Recognizer(path, options).recognize(std::move(bytes));
}

Result<> writeInput(const Input& input, const QString& folder) {
    TRY(writeHeaders(input.headers, folder));
    return saveFile(QDir(folder).filePath(input.path), input.bytes);
}

} // namespace irscope
