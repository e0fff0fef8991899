#include "core/job/CodeObject.h"

#include "core/support/Files.h"
#include "core/support/LlvmTools.h"
#include "core/support/Program.h"
#include "core/support/ScratchFolder.h"
#include "core/support/Text.h"

#include <QRegularExpression>

namespace irscope {
namespace {

Result<QString> readWith(const QString& tool, const QStringList& arguments) {
    const Captured run = TRY(captureProgram(
        {.program = TRY(findNewestLlvmTool(tool, kNewestThinkableLlvm, kTypedPointerLlvm, "llvm-22")),
         .arguments = arguments,
         .environment = {"DEBUGINFOD_URLS"},
         .limits = {.time = std::chrono::minutes(5)}}));
    if (!run.exit.succeeded())
        return fail(tool + " cannot read this code object: " + toQString(run.errors).section(u'\n', 0, 0),
                    "Build it again, or install a newer LLVM.");
    return toQString(run.output);
}

/// The disassembler calls blocks L0, L1 and so on, and pads each function with code that never runs.
QString functionsIn(const QString& disassembly) {
    static const QRegularExpression symbol(R"(\A(?:[0-9a-f]+ )?<(.*)>:\z)");
    static const QRegularExpression block(R"(\bL(\d+)\b)");
    static const QRegularExpression padding(R"(\A\s*(s_code_end|s_nop 0|\.\.\.)\z)");
    QStringList lines;
    const auto dropPadding = [&] {
        while (!lines.empty() && lines.back().contains(padding))
            lines.removeLast();
    };
    for (const QString& line : disassembly.split(u'\n', Qt::SkipEmptyParts)) {
        const QString name = symbol.match(line).captured(1);
        if (name.startsWith(u'L') && block.match(name).captured() == name) {
            lines << ".LBB" + name.mid(1) + u':';
        } else if (!name.isEmpty()) {
            dropPadding();
            lines << "\t.type\t" + name + ",@function" << name + u':';
        } else if (const QString code = line.section("//", 0, 0).trimmed(); line.startsWith(u'\t')) {
            if (!code.contains(padding) || lines.empty() || !lines.back().startsWith("\ts_branch "))
                lines << u'\t' + QString(code).replace(block, ".LBB\\1");
        }
    }
    dropPadding();
    return lines.join(u'\n') + u'\n';
}

} // namespace

Result<std::string> listingOfCodeObject(const std::string& bytes) {
    const ScratchFolder folder;
    TRY(folder.check());
    const QString file = folder.filePath("code.o");
    TRY(saveFile(file, bytes));
    const QString code =
        functionsIn(TRY(readWith("llvm-objdump", {"--disassemble", "--symbolize-operands", file})));
    const QString facts = TRY(readWith("llvm-readelf", {"--file-header", "--notes", file}));
    const QString device = QRegularExpression(R"(Flags:.*?\b(gfx[\w-]+))").match(facts).captured(1);
    const qsizetype metadata = facts.indexOf("amdhsa.kernels:");
    return toBytes("\t.amdgcn_target \"amdgcn-amd-amdhsa--" + device + "\"\n" + code +
                   (metadata < 0 ? QString()
                                 : "\t.amdgpu_metadata\n---\n" + facts.sliced(metadata).trimmed() +
                                       "\n\t.end_amdgpu_metadata\n"));
}

} // namespace irscope
