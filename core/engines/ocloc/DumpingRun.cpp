#include "core/engines/ocloc/DumpingRun.h"

#include "core/engines/StockTools.h"
#include "core/engines/ocloc/Installation.h"
#include "core/support/Files.h"
#include "core/support/LlvmTools.h"

#include <QDir>

namespace irscope {

Result<Exit> DumpingRun::compile() const {
    TRY(folder_.check());
    QDir(folder()).mkdir("dumps");
    Input input = job_.input;
    input.path = input.format == Format::OpenClC ? "input.cl" : "input";
    TRY(writeInput(input, folder()));
    Exit exit;
    for (const ToolCall& call : stockCallsFor(job_, HeadersAt::Copy)) {
        const QString program = !call.path.isEmpty() ? call.path
                                : call.tool == "llc" ? TRY(findSpirvBackEnd())
                                : call.isOfLlvm()    ? TRY(findLlvmTool(call.tool, llvmForOcloc(job_)))
                                                     : call.tool;
        const QString output = input.path + call.suffix();
        exit = TRY(runProgram({.program = program,
                               .arguments = call.argumentsFor(std::exchange(input.path, output), output),
                               .directory = folder_.filePath(call.directory),
                               .output = folder_.filePath("messages"),
                               .errors = folder_.filePath("messages"),
                               .environment = environmentOfCompiler(job_.options.environment) + variables_ +
                                              QStringList{"IGC_DumpToCustomDir=" + dumps()},
                               .limits = limits_}));
        if (!exit.succeeded())
            break;
    }
    return exit;
}

std::string DumpingRun::messages() const {
    return contentOf(folder_.filePath("messages"));
}

} // namespace irscope
