// irscope test
#include "app/cli/Output.h"
#include "core/lit/Report.h"
#include "core/support/Interruption.h"

#include <QDirIterator>
#include <QJsonArray>

namespace irscope::cli {
namespace {

class TestCommand final : public Command {
public:
    Summary summary() const override {
        return {.name = "test",
                .purpose = "Run lit tests' RUN lines, and report each CHECK",
                .example = "irscope test fcmp.ll --igc-opt intel"};
    }

    void declare(Syntax& syntax) override {
        syntax.several("FILE", paths_, "a lit test, or a folder of them");
        syntax.flag("-q,--quiet", quiet_, "leave out the CHECK lines that did not fail");
        syntax.flag("--json", json_, kJsonHelp);
        syntax.test(options_);
    }

    Result<ExitStatus> execute() override {
        const Interruption interruption([this] { stop_.request_stop(); });
        const QStringList files = listFiles();
        if (files.empty())
            return fail("there are no .ll or .mir files in " + paths_.join(", "),
                        "Name a test, or a folder that has some.");
        ExitStatus status = Success;
        for (const QString& file : files) {
            const Result<ExitStatus> own = run(file);
            if (stop_.stop_requested())
                return Interrupted;
            if (!own)
                printError(own.error());
            status = std::max(status, own.value_or(WrongUse));
        }
        if (json_)
            print(QJsonDocument(results_));
        else if (files.size() > 1)
            printTally();
        return status;
    }

private:
    QStringList listFiles() const {
        QStringList files;
        for (const QString& path : paths_) {
            QStringList below;
            for (QDirIterator each(path, {"*.ll", "*.mir"}, QDir::Files, QDirIterator::Subdirectories);
                 each.hasNext();)
                // As in lit, a folder of this name holds what tests read.
                if (const QString file = each.next(); !(u'/' + file.sliced(path.size())).contains("/Inputs/"))
                    below << file;
            below.sort();
            files << (QFileInfo(path).isDir() ? below : QStringList{path});
        }
        return files;
    }

    Result<ExitStatus> run(const QString& file) {
        const lit::Test test = TRY(lit::prepareTest(TRY(loadInput(file, {.takesWhole = true})), options_));
        const lit::TestResult result = TRY(lit::runTest(test, stop_.get_token()));
        ++tally_[result.verdict];
        if (json_)
            results_.append(lit::toJson(test, result));
        else
            printLine(lit::describe(test, result, !quiet_));
        // A test that rules itself out is in order. One that irscope cannot run has not been checked.
        const bool refused = result.verdict == lit::Verdict::Unsupported && test.whyUnsupported.isEmpty();
        return refused ? WrongUse : result.isFailure() ? CompilerFailed : Success;
    }

    void printTally() const {
        QStringList counts;
        for (const auto& [verdict, count] : tally_)
            counts << QString("%1 %2").arg(count).arg(lit::toString(verdict));
        printLine(u'\n' + counts.join(", "));
    }

    QStringList paths_;
    bool quiet_ = false;
    bool json_ = false;
    JobOptions options_;
    std::stop_source stop_;
    QJsonArray results_;
    std::map<lit::Verdict, int> tally_;
};

} // namespace

std::unique_ptr<Command> testCommand() {
    return std::make_unique<TestCommand>();
}

} // namespace irscope::cli
