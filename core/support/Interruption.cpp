#include "core/support/Interruption.h"

#include <csignal>
#include <semaphore.h>

namespace irscope {
namespace {

// Posting a POSIX semaphore is one of the few things that a signal handler may do.
sem_t wakeUp;

void handleWith(void (*handler)(int)) {
    struct sigaction action{};
    action.sa_handler = handler;
    action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
    for (const int signal : {SIGINT, SIGTERM})
        sigaction(signal, &action, nullptr);
}

} // namespace

Interruption::Interruption(std::function<void()> onSignal) {
    sem_init(&wakeUp, 0, 0);
    listener_ = std::jthread([onSignal = std::move(onSignal)](const std::stop_token& stop) {
        while (sem_wait(&wakeUp) != 0) {
        }
        if (!stop.stop_requested())
            onSignal();
    });
    handleWith([](int) { sem_post(&wakeUp); });
}

Interruption::~Interruption() {
    handleWith(SIG_DFL);
    listener_.request_stop();
    sem_post(&wakeUp);
}

} // namespace irscope
