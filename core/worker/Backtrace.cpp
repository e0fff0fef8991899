#include "core/worker/Backtrace.h"

#include "core/protocol/Request.h"

#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Support/raw_ostream.h>

#include <array>
#include <csignal>
#include <cstring>
#include <execinfo.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

namespace irscope::worker {
namespace {

int backtraceFile = -1;
const char* stackOverflowFile = nullptr;
std::uintptr_t stackLimit = 0; ///< the lowest address that the main thread's stack may reach

/// A frame that does not fit any more is touched at most this far from the limit.
constexpr std::uintptr_t kLargestFrame = 1 << 20;

std::uintptr_t findStackLimit() {
    pthread_attr_t attributes;
    void* lowest = nullptr;
    std::size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &lowest, &size);
        pthread_attr_destroy(&attributes);
    }
    return reinterpret_cast<std::uintptr_t>(lowest);
}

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

void onFatalSignal(int signal, siginfo_t* details, void* /*context*/) {
    const auto address = reinterpret_cast<std::uintptr_t>(details->si_addr);
    if (signal == SIGSEGV && stackLimit != 0 && address + kLargestFrame - stackLimit < 2 * kLargestFrame)
        creat(stackOverflowFile, 0600);
    alarm(5); // the crash may have left a lock taken that the backtrace needs
    writeBacktrace();
    raise(signal);
}

} // namespace

void prepareBacktrace(const std::string& scratchFolder) {
    const std::string path = scratchFolder + '/' + protocol::kBacktraceFile;
    backtraceFile = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    stackOverflowFile = strdup((scratchFolder + '/' + protocol::kStackOverflowFile).c_str());
    stackLimit = findStackLimit();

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
    action.sa_sigaction = onFatalSignal;
    action.sa_flags = static_cast<int>(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND | SA_NODEFER);
    for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP})
        sigaction(signal, &action, nullptr);
}

} // namespace irscope::worker
