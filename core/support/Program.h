// Starts a child process, holds it to its limits, and tells how it ended. No other place starts one.
#pragma once

#include "core/support/Result.h"

#include <QStringList>

#include <chrono>
#include <functional>
#include <stop_token>

namespace irscope {

struct Limits {
    std::chrono::milliseconds time{}; ///< 0: none
    int memoryMb =
        0; ///< resident, of the program and of each that it starts; 0: half of the machine's memory
    std::stop_token stop;
};

struct Invocation {
    QString program;
    QStringList arguments;
    QString directory;
    /// Files. Output is appended; without a file it is dropped, and the input is empty.
    QString input, output, errors;
    std::string inputBytes;  ///< if there are any, they are the input
    QStringList environment; ///< K=V, on top of irscope's own; K alone removes the variable
    QString confinedTo; ///< if set, it can write only below this folder, where the kernel can see to that
    int inherited = -1; ///< a descriptor of irscope's that it gets too, under the same number
    bool ownsTerminal = false;  ///< it reads and writes irscope's own streams, and gets the terminal's Ctrl-C
    bool abortsAtLimit = false; ///< at a limit it gets SIGABRT first, and a moment to write a backtrace
    Limits limits;

    /// If set, it gets the output as it comes. It returns false once it has had enough, which ends the
    /// program.
    std::function<Result<bool>(std::string_view)> onOutput;
    /// Called many times a second. An error from either callback ends the program.
    std::function<Result<>()> onTick;
};

struct Exit {
    enum class Kind : std::uint8_t { Exited, Crashed, TimedOut, OutOfMemory, Cancelled };

    Kind kind = Kind::Exited;
    int code = 0; ///< the status, the signal, or the limit in seconds or megabytes

    bool succeeded() const { return kind == Kind::Exited && code == 0; }

    /// Whether irscope ended it, so that it says nothing about the program's input.
    bool wasStopped() const { return kind != Kind::Exited && kind != Kind::Crashed; }

    /// "exited with status 1"
    QString describe() const;
};

/// Blocks until the program has ended. What it has started ends with it, and it cannot outlive the calling
/// thread. If it ran out of room in the temporary folder, that is an error and not its own failure.
Result<Exit> runProgram(const Invocation& invocation);

/// The path of a program that comes with irscope, beside it or in libexec/. Empty if it is not there.
QString findOwnProgram(const QString& name);

struct Captured {
    Exit exit;
    std::string output;
    std::string errors;
};

/// Runs the program, and returns what it wrote.
Result<Captured> captureProgram(Invocation invocation);

} // namespace irscope
