// How soon the window answers, and what it holds on to.
#include "core/support/Files.h"
#include "core/support/Text.h"
#include "tests/bench/Bench.h"
#include "views/text/CodeView.h"
#include "views/window/MainWindow.h"

#include <QAction>
#include <QApplication>
#include <QDir>
#include <QLabel>
#include <QProcess>
#include <QTemporaryDir>
#include <QTest>
#include <QTimer>

#include "core/support/Words.h"
#include <malloc.h>
#include <random>
#include <sys/wait.h>

namespace irscope::bench {
namespace {

constexpr std::size_t kActions = 300;
constexpr int kEdits = 5;
constexpr int kActionsInAnHour = 3600;
constexpr int kActionsPerRerun = 60;

void waitUntil(const std::function<bool()>& isDone) {
    // One result leads to the next request by way of the event loop, so it has to hold for a few turns.
    for (int turns = 0; turns < 3; turns = isDone() ? turns + 1 : 0)
        QApplication::processEvents(isDone() ? QEventLoop::AllEvents : QEventLoop::WaitForMoreEvents);
}

void settle() {
    waitUntil([] { return !LatestJob::anyPending(); });
}

/// Of this process, from /proc.
double megabytes(std::string_view field) {
    QFile status("/proc/self/status");
    return status.open(QFile::ReadOnly)
               ? std::strtod(std::string(textAfter(status.readAll().toStdString(), field)).c_str(), nullptr) /
                     1024
               : 0;
}

/// The longest that the UI thread has kept a timer waiting.
class StallMeter {
public:
    StallMeter() {
        QObject::connect(&timer_, &QTimer::timeout, [this] {
            longest_ = std::max(longest_, millisecondsOf(clock_));
            clock_.start();
        });
        timer_.setTimerType(Qt::PreciseTimer);
        timer_.start(2);
        clock_.start();
    }

    QString take() { return QString::number(std::exchange(longest_, 0), 'f', 0) + " ms"; }

private:
    QTimer timer_;
    QElapsedTimer clock_;
    double longest_ = 0;
};

std::vector<int> changingSteps(const Session& session) {
    std::vector<int> steps;
    const std::optional<Trace>& trace = session.trace();
    if (!trace)
        throw std::runtime_error("the window has no run");
    const Timeline& timeline = trace->timeline();
    for (int step = 1; step < timeline.stepCount(); ++step)
        if (timeline.steps()[step].changed())
            steps.push_back(step);
    return steps;
}

/// Of actions, each until its result is painted.
class Latencies {
public:
    void measure(const std::function<void()>& action) {
        QElapsedTimer clock;
        clock.start();
        action();
        waitUntil([] { return !LatestJob::anyUrgent(); });
        milliseconds_.push_back(millisecondsOf(clock));
    }

    std::size_t count() const { return milliseconds_.size(); }

    QString describe() {
        std::ranges::sort(milliseconds_);
        return QString("%1 ms at the 95th percentile, median %2")
            .arg(milliseconds_.at(count() * 95 / 100), 0, 'f', 0)
            .arg(milliseconds_.at(count() / 2), 0, 'f', 0);
    }

private:
    std::vector<double> milliseconds_;
};

QString latencyOf(const std::function<void()>& action) {
    Latencies latencies;
    while (latencies.count() < kActions)
        latencies.measure(action);
    return latencies.describe();
}

/// It jumps to a random place, and presses F8 a few times from there, as fast as a finger can.
QString latencyOfKeys(MainWindow& window, const std::function<void()>& jump) {
    constexpr int kPressesInARow = 10;
    constexpr int kPauseMs = 80;
    const QAction* next = window.findChild<QAction*>("next");
    Latencies latencies;
    while (latencies.count() < kActions) {
        jump();
        for (int press = 0; press < kPressesInARow; ++press) {
            QTest::qWait(kPauseMs);
            waitUntil([] { return !LatestJob::anyUrgent(); });
            const Selection before = window.session().selection();
            if (!next->isEnabled())
                break;
            latencies.measure([&] { QTest::keyClick(&window, Qt::Key_F8); });
            if (window.session().selection() == before)
                throw std::runtime_error("F8 did not go to another step");
        }
    }
    return latencies.describe();
}

void browse(MainWindow& window, const QString& input) {
    settle();
    StallMeter stalls;
    window.open(input);
    settle();
    report("longest stall while recording " + input, stalls.take());

    for (const char* margin : {"diff/blame", "pressure", "divergence"})
        if (auto* action = window.findChild<QAction*>(margin); !action->isChecked())
            action->trigger();
    settle();
    const std::vector<int> steps = changingSteps(window.session());
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the same steps in every run
    const auto selectAny = [&] { window.session().selectStep(steps[random() % steps.size()]); };
    report("to a random step until painted, " + input, latencyOf(selectAny));
    const Outline outline = window.session().overview()->outline;
    report("to all runs of a random pass until painted, " + input, latencyOf([&] {
               window.session().select(outline.select(static_cast<int>(random() % outline.rows.size()), {}));
           }));
    const Timeline timeline = window.session().overview()->trace.timeline();
    const auto selectAnyOfOneFunction = [&] {
        int step = 0;
        while (timeline.unitOf(step).functions.empty())
            step = steps[random() % steps.size()];
        window.session().select({.step = step, .function = timeline.unitOf(step).functions.front()});
    };
    report("F8 to the next step until painted, " + input, latencyOfKeys(window, selectAnyOfOneFunction));
    report("longest stall while browsing " + input, stalls.take());
    report("peak memory of the window, " + input, QString::number(megabytes("VmHWM:"), 'f', 0) + " MB");
}

CodeView& editorNamed(const MainWindow& window, const QString& name) {
    const QList<CodeView*> editors = window.findChildren<CodeView*>();
    return **std::ranges::find(editors, name, &CodeView::accessibleName);
}

bool showsText(const MainWindow& window, const QString& text) {
    return std::ranges::any_of(window.findChildren<QLabel*>(), [&](const QLabel* label) {
        return label->isVisible() && label->text().contains(text);
    });
}

void showFirstDiff(MainWindow& window, const QString& input) {
    window.open(input);
    const CodeView& after = editorNamed(window, "After");
    waitUntil([&] { return !after.content().empty(); });
    std::puts("shown");
    std::fflush(stdout);
}

} // namespace

void runWindow(const QString& mode, const QString& input) {
    {
        MainWindow window;
        window.resize(1440, 900);
        window.show();
        QApplication::setActiveWindow(&window); // without a window manager, it would get no keys
        (mode == "browse" ? browse : showFirstDiff)(window, input);
    }
    LatestJob::waitForAll();
    QApplication::processEvents();
}

void measureWindow() {
    const QString self = QCoreApplication::applicationFilePath();
    for (const QString& input :
         {QString("sharpen.spv"), QString("sharpen.ll"),
          QString(IRSCOPE_SOURCE_DIR "/resources/examples/tonemap.frag"), recorded("all.ll").path()}) {
        QElapsedTimer clock;
        clock.start();
        QProcess child;
        child.start(self, {"--window", "first-diff", input});
        if (!child.waitForReadyRead(60'000))
            throw std::runtime_error("the window showed no diff of " + input.toStdString());
        report("launch to the first diff, " + QFileInfo(input).fileName(),
               QString::number(millisecondsOf(clock), 'f', 0) + " ms");
        child.waitForFinished();
    }
    for (const QString input : {"basic.spv", "basic.ll", "all.ll"})
        if (QProcess::execute(self, {"--window", "browse", input}) != 0)
            throw std::runtime_error("browsing failed");
}

void measureEditing() {
    const QTemporaryDir folder;
    for (const QString name : {"gemm.hip", "gpu.h"})
        must(saveFile(folder.filePath(name), contentOf(IRSCOPE_SOURCE_DIR "/tests/inputs/" + name)));
    const QStringList command{"clang++-22",
                              "-x",
                              "hip",
                              "-nogpuinc",
                              "-nogpulib",
                              "--offload-arch=gfx90a",
                              "-O3",
                              "-DTILE=8",
                              "--cuda-device-only",
                              "-S",
                              folder.filePath("gemm.hip"),
                              "-o",
                              folder.filePath("gemm.s")};
    MainWindow window;
    window.resize(1440, 900);
    window.show();
    window.open({}, {.command = command, .commandFolder = folder.path()});
    settle();

    std::vector<double> ratios;
    for (int edit = 0; edit < kEdits; ++edit) {
        CodeView& source = editorNamed(window, "Source");
        source.setFocus();
        source.append(QString("extern \"C\" __global__ void added%1(int* p) { *p = 1; }\n").arg(edit));
        const std::size_t runs = window.session().runs().size();
        QElapsedTimer clock;
        clock.start();
        QTest::keyClick(&source, Qt::Key_S, Qt::ControlModifier);
        waitUntil(
            [&] { return window.session().runs().size() > runs && showsText(window, "After the edit"); });
        const double seconds = millisecondsOf(clock) / 1000;
        settle();
        ratios.push_back(seconds / costOf(shellQuoted(command)).seconds);
    }
    std::ranges::sort(ratios);
    report("Ctrl+S in gemm.hip to the new figures, against clang", times(ratios[kEdits / 2]));
}

void checkForLeaks() {
    const QTemporaryDir scratch;
    qputenv("TMPDIR", scratch.path().toLocal8Bit());
    MainWindow window;
    window.show();
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the same steps in every run
    const auto work = [&](int actions) {
        for (int round = 0; round < actions / kActionsPerRerun; ++round) {
            window.open(round % 2 == 0 ? "sharpen.spv" : "sharpen.ll");
            settle();
            window.session().rerunInPlace();
            settle();
            const std::vector<int> steps = changingSteps(window.session());
            for (int count = 0; count < kActionsPerRerun; ++count) {
                window.session().selectStep(steps[random() % steps.size()]);
                waitUntil([] { return !LatestJob::anyUrgent(); });
            }
            while (window.session().trace())
                window.session().closeRun(0);
        }
        settle();
        // Idle threads hold a descriptor each, and only a real event loop deletes what is to be deleted
        // later.
        LatestJob::waitForAll();
        QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        malloc_trim(0);
        const char* const children = waitpid(-1, nullptr, WNOHANG) < 0 ? "no" : "SOME";
        return QString("%1 MB in use, %2 descriptors, %3 temporary files, %4 child processes")
            .arg(static_cast<double>(mallinfo2().uordblks) / 1e6, 0, 'f', 1)
            .arg(QDir("/proc/self/fd").count())
            .arg(QDir(scratch.path()).entryList(QDir::AllEntries | QDir::NoDotAndDotDot).size())
            .arg(children);
    };
    report("after ten minutes' worth of stepping, rerunning and closing", work(kActionsInAnHour / 6));
    report("after a further hour's worth", work(kActionsInAnHour));
    qunsetenv("TMPDIR");
}

} // namespace irscope::bench
