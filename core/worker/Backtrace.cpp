#include "core/worker/Backtrace.h"

#include "core/protocol/Request.h"

#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Support/raw_ostream.h>

#include <array>
#include <csignal>
#include <execinfo.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

namespace irscope::worker {
namespace {

int backtraceFile = -1;

void writeBacktrace() {
    std::array<void*, 128> frames{};
    const int count = backtrace(frames.data(), frames.size());
    backtrace_symbols_fd(frames.data(), count, backtraceFile);

    // "Running pass 'X' on function '@f'": the only name there is for a crash in an analysis.
    llvm::raw_fd_ostream out(backtraceFile, /*shouldClose=*/false, /*unbuffered=*/true);
    const auto* entry = static_cast<const llvm::PrettyStackTraceEntry*>(llvm::SavePrettyStackState());
    for (; entry != nullptr; entry = entry->getNextEntry())
        entry->print(out);
}

void onFatalSignal(int signal) {
    alarm(5); // the crash may have left a lock taken that the backtrace needs
    writeBacktrace();
    raise(signal);
}

} // namespace

void prepareBacktrace(const std::string& scratchFolder) {
    const std::string path = scratchFolder + '/' + protocol::kBacktraceFile;
    backtraceFile = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

    // The first call loads libgcc, which a signal handler must not do.
    void* frame = nullptr;
    backtrace(&frame, 1);

    // After a stack overflow the handler has nowhere else to run.
    static std::array<char, 1 << 18> spareStack;
    const stack_t stack{.ss_sp = spareStack.data(), .ss_flags = 0, .ss_size = spareStack.size()};
    sigaltstack(&stack, nullptr);

    const rlimit noCoreFiles{.rlim_cur = 0, .rlim_max = 0};
    setrlimit(RLIMIT_CORE, &noCoreFiles);

    std::atexit(writeBacktrace); // the worker itself leaves through _exit

    struct sigaction action{};
    action.sa_handler = onFatalSignal;
    action.sa_flags = static_cast<int>(SA_ONSTACK | SA_RESETHAND | SA_NODEFER);
    for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP})
        sigaction(signal, &action, nullptr);
}

} // namespace irscope::worker
