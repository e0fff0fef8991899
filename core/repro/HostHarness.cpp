#include "core/repro/HostHarness.h"

#include <QRegularExpression>

#include <cstring>

namespace irscope::repro {
namespace {

constexpr std::size_t kMostCalls = 64;
constexpr std::size_t kMostPrinted = 16;
constexpr std::size_t kMostBytes = 1 << 20;

/// The hardware's approximations, as the interpreter has them: correctly rounded.
const char* const kApproximations = R"ir(
define float @amdgcn.rcp.f32(float %x) {
  %r = fdiv float 1.0, %x
  ret float %r
}

define float @amdgcn.fmad.ftz.f32(float %a, float %b, float %c) {
  %r = call float @llvm.fma.f32(float %a, float %b, float %c)
  ret float %r
}

declare float @llvm.fma.f32(float, float, float)
declare i32 @printf(ptr, ...)
)ir";

QString escapedForIr(const std::string& bytes) {
    return QString::fromLatin1(QByteArray::fromStdString(bytes).toPercentEncoding(" []=", "", '\\'));
}

QString arrayOf(const QString& name, const std::string& bytes) {
    return QString("@%1 = global [%2 x i8] c\"%3\", align 256\n")
        .arg(name, QString::number(bytes.size()), escapedForIr(bytes));
}

QString idFunctions(const validate::Launch& launch) {
    QString text;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const QChar letter = u"xyz"[axis];
        text += QString("@local.%1 = global i32 0\n@group.%1 = global i32 0\n").arg(letter);
        for (const auto& [function, variable] : {std::pair("amdgcn.workitem.id", "local"),
                                                 {"amdgcn.workgroup.id", "group"},
                                                 {"nvvm.read.ptx.sreg.tid", "local"},
                                                 {"nvvm.read.ptx.sreg.ctaid", "group"}})
            text += QString("define i32 @%1.%3() { %id = load i32, ptr @%2.%3  ret i32 %id }\n")
                        .arg(function, variable, letter);
        text += QString("define i32 @nvvm.read.ptx.sreg.ntid.%1() { ret i32 %2 }\n")
                    .arg(letter)
                    .arg(launch.groupSize[axis]);
        text += QString("define i32 @nvvm.read.ptx.sreg.nctaid.%1() { ret i32 %2 }\n")
                    .arg(letter)
                    .arg(launch.groups[axis]);
    }
    return text;
}

/// LLVM takes a float only as the bits of the double that equals it.
QString operandOf(const protocol::Argument& number, protocol::ElementType type) {
    const QString text = toQString(number.numbers.front());
    if (type < protocol::ElementType::F16)
        return toQString(nameOf(type)) + u' ' + QString(text).replace("true", "1").replace("false", "0");
    const bool isDouble = type == protocol::ElementType::F64;
    const double value = isDouble ? text.toDouble() : text.toFloat();
    return QString(isDouble ? "double 0x%1" : "float 0x%1")
        .arg(std::bit_cast<qulonglong>(value), 16, 16, QChar(u'0'));
}

/// Each is a type and a value. Nothing if one is neither a plain number nor a buffer.
std::optional<QStringList> operandsOf(const protocol::KernelExecuted& reference) {
    static const QRegularExpression field(R"(\.\d+$)");
    QStringList operands;
    for (const protocol::Argument& argument : reference.launch.arguments) {
        const auto buffer =
            std::ranges::find(reference.buffers, argument.name, &protocol::BufferContents::name);
        const std::optional<protocol::ElementType> type = argument.type;
        if (!type || !argument.shape.empty() || field.match(toQString(argument.name)).hasMatch())
            return std::nullopt;
        if (buffer != reference.buffers.end() && buffer->before.size() <= kMostBytes)
            operands << QString("ptr getelementptr (i8, ptr @buffer%1, i64 %2)")
                            .arg(buffer - reference.buffers.begin())
                            .arg(argument.offset * bytesOf(*type));
        else if (buffer == reference.buffers.end() && argument.numbers.size() == 1)
            operands << operandOf(argument, *type);
        else
            return std::nullopt;
    }
    return operands;
}

QStringList callsOf(const validate::Launch& launch, const QString& call) {
    const std::vector<std::uint32_t>& size = launch.groupSize;
    const std::uint32_t items = size[0] * size[1] * size[2];
    QStringList calls;
    for (std::uint32_t item = 0; item < items * launch.groups[0] * launch.groups[1] * launch.groups[2];
         ++item) {
        if (std::ranges::binary_search(launch.leftOut, item) || calls.size() > qsizetype{kMostCalls})
            continue;
        QString text;
        for (std::uint32_t axis = 0, local = item % items, group = item / items; axis < 3;
             local /= size[axis], group /= launch.groups[axis], ++axis)
            text += QString("  store i32 %2, ptr @local.%1\n  store i32 %3, ptr @group.%1\n")
                        .arg(QChar(u"xyz"[axis]))
                        .arg(local % size[axis])
                        .arg(group % launch.groups[axis]);
        calls << text + call;
    }
    return calls;
}

/// The indices of a buffer and of an element of it.
std::vector<std::pair<std::size_t, std::uint64_t>>
elementsToPrint(const protocol::KernelExecuted& reference,
                const std::optional<protocol::Difference>& difference) {
    std::vector<std::pair<std::size_t, std::uint64_t>> elements;
    for (std::size_t index = 0; index < reference.buffers.size(); ++index) {
        const protocol::BufferContents& buffer = reference.buffers[index];
        const auto argument =
            std::ranges::find(reference.launch.arguments, buffer.name, &protocol::Argument::name);
        if (argument == reference.launch.arguments.end())
            continue;
        if (difference && difference->buffer == buffer.name)
            return {{index, argument->offset + toQString(difference->element).toLongLong()}};
        for (const protocol::BufferContents::Range& range : buffer.written)
            for (std::size_t each = 0; each < range.values.size() && elements.size() < kMostPrinted; ++each)
                elements.emplace_back(index, range.first + each);
    }
    return elements;
}

} // namespace

QStringList editsForHost() {
    QStringList arguments{"-E"};
    for (const char* edit :
         {"/^target /d", R"(s/@llvm\.(amdgcn|nvvm)\./@\1./g)", "s/(amdgpu|ptx|spir)_(kernel|func) //",
          R"sed(s/"target-(cpu|features)"="[^"]*"/"host"/g)sed", "s/^define (protected|hidden) /define /"})
        arguments << "-e" << edit;
    return arguments;
}

HostHarness hostHarnessFor(const protocol::KernelExecuted& reference,
                           const std::optional<protocol::Difference>& difference) {
    const std::optional<QStringList> operands = operandsOf(reference);
    if (!operands || reference.fault)
        return {};
    const QString kernel = "@\"" + escapedForIr(reference.launch.kernel) + u'"';
    const QStringList calls =
        callsOf(reference.launch, "  call void " + kernel + u'(' + operands->join(", ") + ")\n");
    if (calls.size() > qsizetype{kMostCalls})
        return {};

    QString text = "; Runs the kernel on the CPU under lli, one work-item after the other, and prints what "
                   "it wrote.\n\n";
    for (std::size_t index = 0; index < reference.buffers.size(); ++index)
        text += arrayOf(QString("buffer%1").arg(index), reference.buffers[index].before);
    QString printing;
    QString expected;
    for (int number = 0; const auto& [index, element] : elementsToPrint(reference, difference)) {
        const protocol::BufferContents& buffer = reference.buffers[index];
        const QString type = QString("i%1").arg(8 * bytesOf(buffer.type));
        const QString name = QString("value%1").arg(number++);
        text += arrayOf(name, toBytes(toQString(buffer.name).replace("%", "%%")) + '[' +
                                  std::to_string(element) + "] = 0x%llx\n" + '\0');
        qulonglong bits = 0;
        if (element < buffer.after.size() / bytesOf(buffer.type))
            std::memcpy(&bits, &buffer.after[element * bytesOf(buffer.type)], bytesOf(buffer.type));
        expected += toQString(buffer.name) + QString("[%1] = 0x%2\n").arg(element).arg(bits, 0, 16);
        printing += "  %" + name + " = load " + type + ", ptr getelementptr (" + type +
                    QString(", ptr @buffer%1, i64 %2)\n").arg(index).arg(element) + "  %" + name +
                    ".wide = " + (type == "i64" ? "bitcast " : "zext ") + type + " %" + name + " to i64\n" +
                    "  call i32 (ptr, ...) @printf(ptr @" + name + ", i64 %" + name + ".wide)\n";
    }
    QStringList types;
    for (const QString& operand : *operands)
        types << operand.section(u' ', 0, 0);
    return {.module =
                toBytes(text + u'\n' + idFunctions(reference.launch) + kApproximations + "declare void " +
                        kernel + u'(' + types.join(", ") + ")\n\ndefine i32 @main() {\n" +
                        calls.join(QString()) + printing + "  ret i32 0\n}\n"),
            .expected = expected};
}

} // namespace irscope::repro
