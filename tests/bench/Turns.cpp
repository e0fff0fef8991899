// Times commands against each other, on a machine whose speed comes and goes.
#include "core/support/Files.h"
#include "core/support/Text.h"
#include "tests/bench/Bench.h"

#include <QDir>
#include <QElapsedTimer>

#include <csignal>
#include <poll.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace irscope::bench {
namespace {

constexpr double kShortestTurnMs = 100;

/// A worker has a process group of its own, so each descendant gets the signal by itself.
void signalTree(pid_t process, int signal) {
    kill(process, signal);
    for (const QFileInfo& thread :
         QDir(QString("/proc/%1/task").arg(process)).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot))
        for (const QString& child :
             toQString(contentOf(thread.filePath() + "/children")).split(u' ', Qt::SkipEmptyParts))
            signalTree(child.toInt(), signal);
}

class Runner {
public:
    explicit Runner(QString command) : command_(std::move(command)) {}

    const Cost& cost() const { return cost_; }
    bool isDone() const { return isDone_; }

    void runFor(int milliseconds) {
        QElapsedTimer clock;
        clock.start();
        if (process_ == 0)
            start();
        else
            signalTree(process_, SIGCONT);
        pollfd end{.fd = static_cast<int>(syscall(SYS_pidfd_open, process_, 0)), .events = POLLIN};
        isDone_ = poll(&end, 1, milliseconds) != 0;
        if (isDone_)
            finish();
        else
            signalTree(process_, SIGSTOP);
        cost_.seconds += millisecondsOf(clock) / 1000;
        close(end.fd);
    }

private:
    void start() {
        const QByteArray script = ("exec >/dev/null 2>&1; " + command_).toLocal8Bit();
        process_ = fork();
        if (process_ == 0) {
            execl("/bin/sh", "sh", "-c", script.constData(), nullptr);
            _exit(127);
        }
    }

    void finish() {
        int status = 0;
        rusage usage{};
        if (wait4(process_, &status, 0, &usage) < 0 || status != 0)
            throw std::runtime_error("this failed: " + command_.toStdString());
        cost_.megabytes = static_cast<double>(usage.ru_maxrss) / 1024;
    }

    QString command_;
    pid_t process_ = 0;
    Cost cost_;
    bool isDone_ = false;
};

} // namespace

Cost costOf(const QString& command) {
    constexpr int kWithoutLimit = -1;
    Runner runner(command);
    runner.runFor(kWithoutLimit);
    return runner.cost();
}

std::vector<Cost> takeTurns(const QStringList& commands, int rounds) {
    std::vector<Cost> means(commands.size());
    std::vector<double> lastSeconds(commands.size(), 1);
    for (int round = 0; round < rounds; ++round) {
        std::vector<Runner> runners(commands.begin(), commands.end());
        const double shortest = std::ranges::min(lastSeconds);
        while (!std::ranges::all_of(runners, &Runner::isDone))
            for (std::size_t index = 0; index < runners.size(); ++index)
                if (!runners[index].isDone())
                    runners[index].runFor(static_cast<int>(kShortestTurnMs * lastSeconds[index] / shortest));
        for (std::size_t index = 0; index < runners.size(); ++index) {
            lastSeconds[index] = runners[index].cost().seconds;
            means[index].seconds += lastSeconds[index] / rounds;
            means[index].megabytes += runners[index].cost().megabytes / rounds;
        }
    }
    return means;
}

} // namespace irscope::bench
