#include "core/engines/FrontEnd.h"

#include "core/support/Files.h"
#include "core/support/Text.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace irscope {
std::optional<Error> mistakeIn(const QString& output, const Input& input, const QString& source) {
    static const QRegularExpression pattern(R"(^(.*):(\d+):(\d+): (?:fatal )?error: (.*)$)",
                                            QRegularExpression::MultilineOption);
    const QRegularExpressionMatch match = pattern.match(output);
    if (!match.hasMatch())
        return std::nullopt;
    return toError({.cause = match.captured(4).toStdString(),
                    .remedy = "Correct the source, or give it its -I and -D.",
                    .file = toBytes(match.captured(1) == source ? input.fileName() : match.captured(1)),
                    .line = match.captured(2).toUInt(),
                    .column = match.captured(3).toUInt()},
                   input);
}

Result<Ending> runFrontEnd(Invocation invocation, const ScratchFolder& folder, const Job& job,
                           protocol::Request& request) {
    const QString source = invocation.arguments.back();
    invocation.arguments << "-o" << folder.filePath("output");
    invocation.errors = folder.filePath("messages");
    invocation.environment = {"LLVM_DISABLE_SYMBOLIZATION=1"};
    const Exit exit = TRY(runProgram(invocation));

    request.frontEnd = QFileInfo(invocation.program).fileName().toStdString();
    request.frontEndOutput = contentOf(invocation.errors);
    if (!exit.succeeded()) {
        const QString output = toQString(request.frontEndOutput).section("PLEASE submit", 0, 0).trimmed();
        if (const std::optional<Error> mistake = mistakeIn(output, job.input, source);
            mistake && !exit.wasStopped())
            return fail(*mistake);
        Ending ending = Ending::of(exit, toQString(request.frontEnd));
        ending.log.failure += output.isEmpty() ? "" : ": " + output.toStdString();
        return ending;
    }
    if (request.sourceText.empty())
        request.sourceText = job.input.isText() ? job.input.bytes : "; LLVM bitcode\n";
    request.input.bytes = contentOf(folder.filePath("output"));
    return Ending();
}

} // namespace irscope
