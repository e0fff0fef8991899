// irscope compare
#include "app/cli/Output.h"
#include "core/compare/FirstDifference.h"
#include "core/compare/Kernels.h"
#include "core/diff/Unified.h"
#include "core/trace/StepNames.h"

#include <QJsonArray>
#include <QJsonObject>

namespace irscope::cli {
namespace {

using namespace comparison;

constexpr std::size_t kMaxToPrint = 20;

class CompareCommand final : public Command {
public:
    Summary summary() const override {
        return {.name = "compare",
                .purpose = "Show where two runs first differ, and how their assembly differs",
                .example = "irscope compare dg2.irscope pvc.irscope --function blur --asm --rename"};
    }

    void declare(Syntax& syntax) override {
        syntax.required("FIRST", paths_[Before], kTraceHelp);
        syntax.required("SECOND", paths_[After], "another");
        syntax.optional("--function", function_, "only this function");
        syntax.flag("--pipelines", listsPasses_, "list the aligned passes, with what each did in either run");
        syntax.optional("--diff", diffAt_,
                        "print the diff at `first`, the difference, or after PASS[#N] of the first run");
        syntax.flag("--asm", printsAssembly_, "print the diff of the assembly");
        syntax.flag("--rename", renames_, "in the assembly, rename registers and labels away");
        syntax.flag("--json", json_, kJsonHelp);
    }

    Result<ExitStatus> execute() override {
        const Trace first = TRY(Trace::open(paths_[Before])).asRecorded();
        const Trace second = TRY(Trace::open(paths_[After])).asRecorded();
        function_ = TRY(findFunction(first.timeline(), function_).or_else([&](const Error&) {
            return findFunction(second.timeline(), function_);
        }));
        const Alignment alignment(first, second);
        const FirstDifferences differences = TRY(findFirstDifferences(alignment, function_));
        std::vector<KernelPair> kernels = TRY(compareKernels(first, second, renames_, /*runsTools=*/true));
        std::erase_if(kernels, [&](const KernelPair& pair) {
            return !function_.isEmpty() && pair.kernel != function_;
        });

        if (json_) {
            print(QJsonDocument(toJson(alignment, differences, kernels)));
        } else if (!diffAt_.isEmpty()) {
            printDiff(toUnified(TRY(sectionsAt(alignment, differences))));
        } else if (printsAssembly_) {
            for (const KernelPair& pair : kernels)
                printDiff(toUnified({pair.section}));
        } else if (listsPasses_) {
            printPasses(alignment);
        } else {
            printDifferences(alignment, differences);
            printKernels(kernels);
        }
        return Success;
    }

private:
    Result<std::vector<Section>> sectionsAt(const Alignment& alignment,
                                            const FirstDifferences& differences) const {
        if (diffAt_ == "first")
            return differences.all.empty() ? std::vector<Section>()
                                           : diffOf(alignment, differences.all.front(), differences.onlyCode);
        const int step = TRY(findStep(alignment.timeline(Before), diffAt_));
        return diffAtRow(alignment, alignment.rowOf(Before, step), function_, differences.onlyCode);
    }

    void printPasses(const Alignment& alignment) const {
        printLine(QString("pass").leftJustified(44) + "     first    second");
        for (int row = 0; row < std::ssize(alignment.rows()); ++row) {
            const RowSummary summary = alignment.summaryOf(row, function_);
            printLine(summary.pass.leftJustified(44) + summary.effects[Before].rightJustified(10) +
                      summary.effects[After].rightJustified(10));
        }
    }

    static void printDifferences(const Alignment& alignment, const FirstDifferences& differences) {
        if (differences.onlyCode)
            printLine(kOnlyCodeCaveat);
        if (differences.all.empty())
            printLine("The runs do not part.");
        for (const FirstDifference& difference :
             std::span(differences.all).first(std::min(differences.all.size(), kMaxToPrint)))
            printLine(describe(alignment, difference));
        if (differences.all.size() > kMaxToPrint)
            printLine(QString("%1 more differ later; --json lists them.")
                          .arg(differences.all.size() - kMaxToPrint));
    }

    static void printKernels(const std::vector<KernelPair>& kernels) {
        if (std::ranges::all_of(kernels, [](const KernelPair& pair) { return pair.section.diff.empty(); })) {
            printLine(kernels.empty() ? "Neither has assembly." : "The assembly is the same.");
            return;
        }
        std::vector<QStringList> rows{{"kernel"}};
        for (const KernelPair::Figure& figure : kernels.front().figures())
            rows.front() << QString(figure.title).toLower().replace("simd", "SIMD");
        rows.front() << "lines";
        for (const KernelPair& pair : kernels) {
            QStringList& cells = rows.emplace_back(QStringList{pair.kernel});
            for (const KernelPair::Figure& figure : pair.figures())
                cells << figure.toString();
            const Diff& diff = pair.section.diff;
            cells << (diff.empty()
                          ? "same"
                          : QString("-%1 +%2").arg(diff.countChanged(Before)).arg(diff.countChanged(After)));
        }
        printLine({});
        printTable(rows);
    }

    QJsonObject toJson(const Alignment& alignment, const FirstDifferences& differences,
                       const std::vector<KernelPair>& kernels) const {
        QJsonArray parts;
        for (const FirstDifference& difference : differences.all) {
            const Pass& pass = alignment.timeline(difference.side).passOf(difference.step());
            parts << QJsonObject{{"part", difference.name},
                                 {"pass", pass.key()},
                                 {"occurrence", pass.occurrence},
                                 {"steps", QJsonArray{difference.steps[Before], difference.steps[After]}},
                                 {"summary", describe(alignment, difference)}};
        }
        QJsonArray table;
        for (const KernelPair& pair : kernels) {
            QJsonObject row{{"kernel", pair.kernel}, {"same", pair.section.diff.empty()}};
            for (const KernelPair::Figure& figure : pair.figures())
                row[figure.name] = QJsonArray{QJsonValue::fromVariant(figure.values[Before]),
                                              QJsonValue::fromVariant(figure.values[After])};
            table << row;
        }
        QJsonObject json{{"partings", parts}, {"onlyCode", differences.onlyCode}, {"kernels", table}};
        QJsonArray passes;
        for (int row = 0; listsPasses_ && row < std::ssize(alignment.rows()); ++row) {
            const RowSummary summary = alignment.summaryOf(row, function_);
            passes << QJsonObject{{"pass", summary.pass},
                                  {"effects", QJsonArray{summary.effects[Before], summary.effects[After]}}};
        }
        if (listsPasses_)
            json["pipelines"] = passes;
        return json;
    }

    std::array<QString, 2> paths_;
    QString function_;
    QString diffAt_;
    bool listsPasses_ = false;
    bool printsAssembly_ = false;
    bool renames_ = false;
    bool json_ = false;
};

} // namespace

std::unique_ptr<Command> compareCommand() {
    return std::make_unique<CompareCommand>();
}

} // namespace irscope::cli
