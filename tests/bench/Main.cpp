// usage: irscope-bench FOLDER [PART...], where FOLDER has what real-kernels makes.
#include "core/engines/PlainCommand.h"
#include "core/support/Heap.h"
#include "tests/bench/Bench.h"

#include <QApplication>
#include <QDir>
#include <QSettings>
#include <QTemporaryDir>

#include <cstdio>

namespace irscope::bench {

QString commandToRecord(const QString& job, const QString& trace) {
    return "rm -f " + shellQuoted(trace) + " && " +
           shellQuoted({QCoreApplication::applicationDirPath() + "/irscope", "run", "-o", trace}) + u' ' +
           job;
}

Trace recorded(const QString& input) {
    const QString trace = input + ".irscope";
    if (QFileInfo(trace).lastModified() < QFileInfo(QCoreApplication::applicationFilePath()).lastModified())
        costOf(commandToRecord(shellQuoted(input), trace));
    return must(Trace::open(trace));
}

void report(const QString& measure, const QString& result) {
    std::printf("%-62s %s\n", qUtf8Printable(measure), qUtf8Printable(result));
    std::fflush(stdout);
}

QString times(double ratio) {
    return QString::number(ratio, 'f', 2) + u'×';
}

double millisecondsOf(const QElapsedTimer& clock) {
    return static_cast<double>(clock.nsecsElapsed()) / 1e6;
}

} // namespace irscope::bench

int main(int argc, char** argv) {
    using namespace irscope::bench;
    irscope::tuneHeap();
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("QT_LOGGING_RULES", "default.warning=false");
    const QApplication application(argc, argv);
    const QTemporaryDir settings;
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, settings.path());
    const QStringList arguments = QApplication::arguments().sliced(1);
    const std::vector<std::pair<QString, void (*)()>> parts{
        {"recording", measureRecording}, {"completing", measureCompleting}, {"inlining", measureInlining},
        {"peers", measurePeers},         {"queries", measureQueries},       {"window", measureWindow},
        {"scaling", measureScaling},     {"fidelity", checkFidelity},       {"editing", measureEditing},
        {"pressure", measurePressure},   {"budgets", checkBudgets},         {"validation", measureValidation},
        {"mutants", checkMutants},       {"leaks", checkForLeaks}};
    try {
        if (arguments.value(0) == "--window") {
            runWindow(arguments.value(1), arguments.value(2));
            return 0;
        }
        if (arguments.empty() || !QDir::setCurrent(arguments.front()) || !QFile::exists("all.ll"))
            throw std::runtime_error("name the folder that real-kernels has filled");
        for (const QString& name : arguments.sliced(1))
            if (std::ranges::none_of(parts, [&](const auto& part) { return part.first == name; }))
                throw std::runtime_error("there is no part '" + name.toStdString() +
                                         "'; docs/performance.md has a heading for each");
        for (const auto& [name, run] : parts)
            if (arguments.size() == 1 || arguments.sliced(1).contains(name))
                run();
    } catch (const std::exception& error) {
        std::fprintf(stderr, "irscope-bench: %s\n", error.what());
        return 1;
    }
    return 0;
}
