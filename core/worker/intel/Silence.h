// While one exists, what ocloc prints is dropped.
#pragma once

#include <fcntl.h>
#include <unistd.h>

namespace irscope::worker {

class Silence {
public:
    Silence() {
        const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
        dup2(nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
        close(nowhere);
    }
    ~Silence() {
        dup2(output_, STDOUT_FILENO);
        dup2(output_, STDERR_FILENO);
        close(output_);
    }
    Silence(const Silence&) = delete;
    Silence& operator=(const Silence&) = delete;

private:
    int output_ = dup(STDERR_FILENO);
};

} // namespace irscope::worker
