// How quickly real kernels are validated, what is said of them, and how many planted mistakes are caught.
#include "core/trace/StepNames.h"
#include "core/validate/Explanation.h"
#include "core/validate/ModulePair.h"
#include "tests/bench/Bench.h"

#include <QDir>
#include <QRegularExpression>
#include <QTemporaryDir>

#include <random>

namespace irscope::bench {
namespace {

using validate::Validation;
using validate::Verdict;

struct Setting {
    const char* name;
    const char* folder;
    const char* inputs;
    const char* options;
};

constexpr Setting kAmdgpu{"gfx1100", "linked", "*.ll", "--target amdgpu:gfx1100"};

/// Returns the seconds that the recordings took.
double forEachKernel(const Setting& setting, const std::function<void(const Trace&, const QString&)>& visit) {
    const QTemporaryDir folder;
    const QString path = folder.filePath("run.irscope");
    double seconds = 0;
    for (const QFileInfo& input : QDir(setting.folder).entryInfoList({setting.inputs})) {
        seconds += costOf(commandToRecord(input.filePath(), path) + u' ' + setting.options).seconds;
        const Trace trace = must(Trace::open(path));
        for (const QString& kernel : Functions(trace).kernels())
            visit(trace, kernel);
    }
    return seconds;
}

Validation validationOf(const Trace& trace, const QString& kernel) {
    return must(validate::validateKernel(trace, {.launch = {.kernel = toBytes(kernel)}}));
}

QString describeCounts(const std::map<Verdict, int>& counts) {
    QStringList words;
    for (const auto& [verdict, count] : counts)
        words << QString::number(count) + u' ' + validate::toString(verdict);
    return words.join(", ");
}

/// Swaps the operands of one instruction that is not commutative. Nothing if there is none.
std::optional<QString> mutantOf(QString module, std::mt19937& random) {
    static const QRegularExpression instruction(
        R"( = (?:f?sub|[fsu]div|[su]rem|shl|[al]shr|[if]cmp (?:\w+ )*[osu][lg][te]) )"
        R"((?:\w+ )*(?:<[^>\n]+> )?([-+%\w.]+), ([-+%\w.]+)(?=,|\n))");
    std::vector<QRegularExpressionMatch> places;
    for (const QRegularExpressionMatch& match : instruction.globalMatch(module))
        if (match.captured(1) != match.captured(2))
            places.push_back(match);
    if (places.empty())
        return std::nullopt;
    const QRegularExpressionMatch& place = places[random() % places.size()];
    return module.replace(place.capturedStart(1), place.capturedEnd(2) - place.capturedStart(1),
                          place.captured(2) + ", " + place.captured(1));
}

} // namespace

void measureValidation() {
    for (const Setting& setting :
         {kAmdgpu,
          {"gfx1100, fast-math", ".", "*.cl", "--target amdgpu:gfx1100 --options=-cl-fast-relaxed-math"},
          {"sm_80", ".", "*.cl", "--target nvptx:sm_80"},
          {"dg2", ".", "*.spv", "--target intel:dg2"}}) {
        const QString name = setting.name;
        std::map<Verdict, int> counts;
        std::vector<double> seconds;
        int whole = 0;
        const double recording = forEachKernel(setting, [&](const Trace& trace, const QString& kernel) {
            QElapsedTimer clock;
            clock.start();
            const Validation validation = validationOf(trace, kernel);
            seconds.push_back(millisecondsOf(clock) / 1000);
            ++counts[validation.verdict()];
            whole += validation.checkedThrough() == validation.lastStep ? 1 : 0;
            if (validation.verdict() != Verdict::Same) {
                const validate::Explanation explanation = validate::explain(trace, validation);
                report(name + ": " + trace.job().input.path.section(u'/', -1) + ", " + kernel,
                       explanation.headline + u' ' + explanation.finding);
            }
        });
        std::ranges::sort(seconds);
        report(name + ": verdicts", describeCounts(counts));
        report(name + ": checked up to machine code", QString("%1 of %2").arg(whole).arg(seconds.size()));
        report(name + ": one kernel: median, 95th percentile, slowest",
               QString::asprintf("%.2f, %.2f, %.2f s", seconds[seconds.size() / 2],
                                 seconds[seconds.size() * 95 / 100], seconds.back()));
        report(name + ": all kernels, against recording their programs",
               times(std::accumulate(seconds.begin(), seconds.end(), 0.0) / recording));
    }
}

void checkMutants() {
    std::mt19937 random(1); // NOLINT(*-random-generator-seed): the figure has to be repeatable
    validate::ModulePair pairs;
    std::map<Verdict, int> counts;
    forEachKernel(kAmdgpu, [&](const Trace& trace, const QString& kernel) {
        const int last = must(validate::runnableSteps(trace, kernel)).last;
        const std::string module = must(validate::KernelVersions(trace, kernel).at(last)).text;
        if (const std::optional<QString> mutant = mutantOf(toQString(module), random))
            ++counts[validationOf(must(pairs.import(module, toBytes(*mutant), {})), kernel).verdict()];
    });
    report("gfx1100: verdicts on a mutant of each kernel", describeCounts(counts));
}

} // namespace irscope::bench
