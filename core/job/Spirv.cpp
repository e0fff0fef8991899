#include "core/job/Spirv.h"

#include "core/support/Memo.h"
#include "core/support/Program.h"
#include "core/support/Text.h"

#include <QRegularExpression>
#include <QStandardPaths>
#include <QtEndian>

#include <map>
#include <span>
#include <spirv-tools/libspirv.hpp>

namespace irscope {
namespace {

constexpr std::uint32_t kMagic = 0x07230203;
constexpr std::size_t kHeaderWords = 5;

/// Keeps the first complaint.
spvtools::MessageConsumer keepError(std::optional<Error>& error, const Input& input) {
    return [&](spv_message_level_t, const char*, const spv_position_t& position, const char* message) {
        if (error)
            return;
        if (input.isText())
            error = {.cause = message,
                     .remedy = "Correct the SPIR-V assembly.",
                     .place = input.place(static_cast<int>(position.line) + 1,
                                          static_cast<int>(position.column) + 1)};
        else
            error = {.cause = QString("damaged SPIR-V: ") + message,
                     .remedy = "Make the file again; it may have been cut short.",
                     .place = input.place()};
    };
}

std::vector<std::uint32_t> toWords(std::string_view bytes) {
    std::vector<std::uint32_t> words(bytes.size() / sizeof(std::uint32_t));
    bytes.copy(reinterpret_cast<char*>(words.data()), words.size() * sizeof(std::uint32_t));
    return words;
}

std::string toBytes(const std::vector<std::uint32_t>& words) {
    return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(std::uint32_t)};
}

/// The first operand of each instruction with that opcode. It is nothing if the instructions do not add up to
/// the module.
std::optional<std::vector<std::uint32_t>> operandsOf(std::uint32_t opcode, const std::string& binary) {
    const std::vector<std::uint32_t> words = toWords(binary);
    std::vector<std::uint32_t> operands;
    for (std::size_t at = kHeaderWords; at < words.size(); at += words[at] >> 16) {
        if (words[at] >> 16 == 0 || at + (words[at] >> 16) > words.size())
            return std::nullopt;
        if ((words[at] & 0xffff) == opcode && words[at] >> 16 > 1)
            operands.push_back(words[at + 1]);
    }
    return operands;
}

/// What the `spirv-as` or `spirv-dis` on the PATH makes of the bytes; nothing if it cannot read them either.
std::optional<std::string> askInstalledTool(const char* tool, QStringList arguments,
                                            const std::string& bytes) {
    const Result<Captured> run = captureProgram({.program = QStandardPaths::findExecutable(tool),
                                                 .arguments = arguments << "-o" << "-" << "-",
                                                 .inputBytes = bytes,
                                                 .limits = {.time = std::chrono::minutes(1)}});
    return run && run->exit.succeeded() ? std::optional(run->output) : std::nullopt;
}

/// An instruction, an operand or a set of extended instructions that these tools do not know is a sign of a
/// later extension, if the module declares any.
bool looksNewer(const SpirvModule& module, const QString& complaint) {
    constexpr std::uint32_t kExtension = 10;
    static const QRegularExpression unknown(
        "Invalid (opcode|extended instruction|.* operand|SPIR-V binary version)");
    const auto extensions = operandsOf(kExtension, module.binary);
    return extensions && complaint.contains(unknown) &&
           (!extensions->empty() || complaint.contains(QRegularExpression("capability|extended|version")));
}

Result<SpirvModule> assemble(const Input& input) {
    spv_target_env environment = SPV_ENV_UNIVERSAL_1_6;
    spvParseTargetEnv(qPrintable("spv" + spirvVersionOf(input.bytes)), &environment);
    spvtools::SpirvTools tools(environment);
    std::optional<Error> error;
    tools.SetMessageConsumer(keepError(error, input));
    std::vector<std::uint32_t> words;
    if (tools.Assemble(input.bytes, &words, SPV_TEXT_TO_BINARY_OPTION_NONE))
        return SpirvModule{.binary = toBytes(words), .text = input.bytes};
    if (std::optional<std::string> binary =
            askInstalledTool("spirv-as", {"--target-env", "spv" + spirvVersionOf(input.bytes)}, input.bytes))
        return SpirvModule{.binary = *std::move(binary), .text = input.bytes, .isTooNew = true};
    return fail(
        error.value_or(Error{.cause = "the SPIR-V assembly does not assemble", .place = input.place()}));
}

Result<SpirvModule> disassemble(const Input& input) {
    std::vector<std::uint32_t> words = toWords(input.bytes);
    if (!words.empty() && words.front() != kMagic)
        for (std::uint32_t& word : words)
            word = qbswap(word);

    spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
    std::optional<Error> error;
    tools.SetMessageConsumer(keepError(error, input));
    SpirvModule module{.binary = toBytes(words)};
    if (tools.Disassemble(words, &module.text,
                          SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_INDENT))
        return module;
    if (!error || !looksNewer(module, error->cause))
        return fail(error.value_or(Error{.cause = "damaged SPIR-V", .place = input.place()}));
    module.isTooNew = true;
    module.text =
        askInstalledTool("spirv-dis", {"--no-header"}, module.binary)
            .value_or(
                "; This SPIR-V is newer than the installed SPIRV-Tools, which say:\n;   " +
                error->cause.section(": ", 1).simplified().toStdString() +
                "\n; It is compiled all the same. To read it here, put a newer spirv-dis on the PATH.\n");
    return module;
}

} // namespace

Result<SpirvModule> readSpirv(const Input& input) {
    // The same module is often asked for again, and a large one takes a tenth of a second.
    static Memo<QByteArray, SpirvModule> last(1);
    const QByteArray key = QByteArray::fromStdString(input.bytes);
    if (std::optional<SpirvModule> known = last.find(key))
        return *std::move(known);
    const SpirvModule module = TRY(input.format == Format::SpirvText ? assemble(input) : disassemble(input));
    return module.isTooNew ? module : last.keep(key, module); // that depends on the tools on the PATH
}

Result<SpirvModule> readSpirvBinary(const Input& input) {
    const std::vector<std::uint32_t> words = toWords(input.bytes);
    const spvtools::Context context(SPV_ENV_UNIVERSAL_1_6);
    if (input.format == Format::SpirvBinary && !words.empty() && words.front() == kMagic &&
        spvBinaryParse(context.CContext(), nullptr, words.data(), words.size(), nullptr, nullptr, nullptr) ==
            SPV_SUCCESS)
        return SpirvModule{.binary = toBytes(words)};
    return readSpirv(input);
}

QString complaintOfValidator(const SpirvModule& module) {
    spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
    QString finding;
    tools.SetMessageConsumer(
        [&](spv_message_level_t, const char*, const spv_position_t&, const char* message) {
            finding = finding.isEmpty() ? QString(message).simplified() : finding;
        });
    return tools.Validate(toWords(module.binary)) ? QString() : finding;
}

Result<> validateForVulkan(const SpirvModule& module, const Input& input) {
    spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_3);
    Error error{.remedy = "Correct the shader: a driver may do anything with one that is not valid."};
    std::size_t instruction = 0;
    tools.SetMessageConsumer(
        [&](spv_message_level_t level, const char*, const spv_position_t& position, const char* message) {
            if (level > SPV_MSG_ERROR || !error.cause.isEmpty())
                return;
            error.cause = "spirv-val: " + QString(message).section(u'\n', 0, 0).trimmed();
            instruction = position.index;
        });
    // These layouts are features that Mesa's drivers have.
    spvtools::ValidatorOptions options;
    options.SetScalarBlockLayout(true);
    options.SetWorkgroupScalarBlockLayout(true);
    options.SetAllowLocalSizeId(true);
    if (const std::vector<std::uint32_t> words = toWords(module.binary);
        module.isTooNew || tools.Validate(words.data(), words.size(), options))
        return {};
    static const QRegularExpression start(R"(\A\s*(%\S+\s*=\s*)?Op[A-Z])");
    Place& place = error.place.emplace(Place{.file = input.path, .text = module.text});
    for (const std::string_view line : splitLines(module.text)) {
        if (instruction == 0)
            break;
        ++place.line;
        instruction -= toQString(line).contains(start) ? 1 : 0;
    }
    return fail(std::move(error));
}

std::string withoutNullScalars(const std::string& binary) {
    enum Opcode : std::uint8_t { TypeInt = 21, TypeFloat = 22, Constant = 43, ConstantNull = 46 };
    const std::vector<std::uint32_t> words = toWords(binary);
    std::vector<std::uint32_t> result(
        words.begin(), words.begin() + static_cast<std::ptrdiff_t>(std::min(kHeaderWords, words.size())));
    std::map<std::uint32_t, std::uint32_t> wordsOfType;
    for (std::size_t at = kHeaderWords, count = 0; at < words.size(); at += count) {
        count = std::clamp<std::size_t>(words[at] >> 16, 1, words.size() - at);
        const std::span instruction = std::span(words).subspan(at, count);
        const std::uint32_t opcode = instruction[0] & 0xffff;
        if ((opcode == TypeInt || opcode == TypeFloat) && count >= 3)
            wordsOfType[instruction[1]] = instruction[2] > 32 ? 2 : 1;
        result.insert(result.end(), instruction.begin(), instruction.end());
        if (opcode == ConstantNull && count == 3 && wordsOfType.contains(instruction[1])) {
            result[result.size() - 3] = (3 + wordsOfType[instruction[1]]) << 16 | Constant;
            result.resize(result.size() + wordsOfType[instruction[1]]);
        }
    }
    return toBytes(result);
}

bool isForVectorCompiler(const SpirvModule& module) {
    constexpr std::uint32_t kCapability = 17;
    constexpr std::uint32_t kVectorCompute = 5617;
    return std::ranges::count(operandsOf(kCapability, module.binary).value_or(std::vector<std::uint32_t>()),
                              kVectorCompute) > 0;
}

bool isShader(const SpirvModule& module) {
    constexpr std::uint32_t kMemoryModel = 14;
    constexpr std::uint32_t kLogical = 0;
    constexpr std::uint32_t kPhysicalStorageBuffer = 5348;
    return std::ranges::any_of(operandsOf(kMemoryModel, module.binary).value_or(std::vector<std::uint32_t>()),
                               [](std::uint32_t addressing) {
                                   return addressing == kLogical || addressing == kPhysicalStorageBuffer;
                               });
}

QString spirvVersionOf(const std::string& assembly) {
    static const QRegularExpression header(R"(^; Version: (1\.[0-6])\b)",
                                           QRegularExpression::MultilineOption);
    const QRegularExpressionMatch match = header.match(toQString(std::string_view(assembly).substr(0, 4096)));
    return match.hasMatch() ? match.captured(1) : "1.4";
}

} // namespace irscope
