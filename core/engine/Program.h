// Runs a program that irscope does not host, within limits.
#pragma once

#include "core/Result.h"

#include <QStringList>

#include <functional>
#include <stop_token>

namespace irscope {

struct Invocation {
    QString program;
    QStringList arguments;
    QString directory;
    /// Files. Output is appended; without a file it is dropped, and the input is empty.
    QString input, output, errors;
    QStringList environment; ///< K=V, on top of irscope's own
    bool confined = false;   ///< it can write only below `directory`, where the kernel can see to that
    int timeoutSeconds = 0;  ///< 0: none
    std::stop_token stop;
    std::function<void()> onTick; ///< called several times a second
};

struct Exit {
    enum class Kind : std::uint8_t { Exited, Crashed, TimedOut, Cancelled };

    Kind kind = Kind::Exited;
    int code = 0; ///< the status, or the signal

    bool succeeded() const { return kind == Kind::Exited && code == 0; }

    /// "exited with status 1"
    QString describe() const;
};

/// Blocks until the program has ended. What it has started ends with it.
Result<Exit> runProgram(const Invocation& invocation);

/// For a child between fork and exec: from now on it can write only below this folder.
void confineWrites(const char* folder);

} // namespace irscope
