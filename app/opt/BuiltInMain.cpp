// irscope-opt-N: igc_opt's command line, with the built-in passes on one version of LLVM.
#include "core/worker/llvm/OptDriver.h"

#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

int main(int argc, char** argv) {
    using irscope::protocol::OptCommand;
    const llvm::InitLLVM backtraces(argc, argv);
    const std::string program = llvm::sys::path::filename(argv[0]).str();
    const OptCommand command(std::vector<std::string>(argv + 1, argv + argc));
    if (!command.error.empty()) {
        llvm::errs() << program << ": " << command.error << "\nSee `" << program << " --help`.\n";
        return 1;
    }
    if (command.wantsHelp) {
        llvm::outs() << OptCommand::usage(program);
        return 0;
    }
    return irscope::worker::runAsIgcOpt(program, command);
}
