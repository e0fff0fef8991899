// irscope pressure
#include "app/cli/Output.h"
#include "core/analysis/Functions.h"
#include "core/assembly/Listings.h"
#include "core/ir/names/Lookup.h"
#include "core/pressure/Peaks.h"
#include "core/replay/Replay.h"
#include "core/replay/Uniformity.h"
#include "core/source/LineCosts.h"
#include "core/trace/StepNames.h"

#include <QJsonArray>
#include <QJsonObject>

namespace irscope::cli {
namespace {

constexpr std::array kClassNames{"vector", "scalar", "accumulation"};

QJsonObject countsToJson(const PerClass& counts) {
    QJsonObject json;
    for (std::size_t index = 0; index < counts.size(); ++index)
        json[kClassNames.at(index)] = counts.at(index);
    return json;
}

class PressureCommand final : public Command {
public:
    Summary summary() const override {
        return {.name = "pressure",
                .purpose = "Print the live registers at each line, or their peak at each step",
                .example = "irscope pressure blur.irscope asm --function blur"};
    }

    void declare(Syntax& syntax) override {
        syntax.required("TRACE", path_, kTraceHelp);
        syntax.optional(
            "STEP", step_,
            "a number, `last`, PASS[#N], or `asm` for the assembly; without it, the peak at each step");
        syntax.optional("--function", function_, "which one; default: the first kernel");
        syntax.optional("--kind", kind_, "for `asm`: isa, ptx or sass; default: the target's final code");
        syntax.number("--line", line_, "list what is live at this line, from 1, and not at the peak");
        syntax.flag("--by-source", bySource_,
                    "print each source line's instructions, spills and peak in the assembly");
        syntax.flag("--json", json_, kJsonHelp);
        trust_.declare(syntax);
    }

    Result<ExitStatus> execute() override {
        const Trace trace = TRY(Trace::open(path_));
        TRY(Pressure::check(trace.job()));
        replay_.permit = trust_.permitFor(trace);
        function_ = TRY(trace.job().input.format == Format::Listing ? findInListing(trace)
                                                                    : findFunctionOrKernel(trace, function_));
        if (step_ == "asm" || bySource_) {
            const ListingKind kind = TRY(parseListingKind(trace.job(), kind_));
            if (kind == ListingKind::Sass)
                TRY(Sass().fetch(trace, replay_));
            const Artifact listing = TRY(listingOf(trace, kind, function_));
            return bySource_ ? printCosts(trace, listing)
                             : printLines(*TRY(Pressure::of(listing, trace.job())));
        }
        if (step_.isEmpty())
            return printPeaks(trace);
        const Change& version = *TRY(findCode(trace.timeline(), step_, function_));
        if (&trace.timeline().dialectOf(version) == &llvmIr())
            TRY(Uniformity(function_).fetch(trace, replay_));
        return printLines(*TRY(Pressure::of(trace, version)));
    }

private:
    /// A listing that comes alone has no IR, and no steps.
    Result<QString> findInListing(const Trace& trace) {
        step_ = "asm";
        QStringList symbols;
        for (const Artifact& listing : TRY(listingsByKernel(trace, listingKindsOf(trace.job()).front())))
            symbols << listing.name;
        return function_.isEmpty() ? symbols.value(0)
                                   : findSymbol(function_, symbols, *shortNamesOf(trace.timeline()),
                                                "the assembly has no kernel");
    }

    Result<ExitStatus> printLines(const Pressure& pressure) const {
        const int chosen = line_ > 0 ? line_ - 1 : pressure.peakLine();
        if (!pressure.at(chosen))
            return fail(QString("line %1 is no instruction").arg(chosen + 1),
                        "Leave out --line, to see which are.");
        if (json_) {
            print(QJsonDocument(toJson(pressure, chosen)));
            return Success;
        }
        for (int line = 0; line < pressure.lineCount() && line_ == 0; ++line) {
            const std::optional<PerClass> counts = pressure.at(line);
            QString columns;
            for (std::size_t index = 0; counts && index < counts->size(); ++index)
                if (index == 0 || pressure.peak().at(index) > 0)
                    columns += QString::number(counts->at(index)).rightJustified(5);
            if (counts)
                printLine(QString::number(line + 1).rightJustified(6) + columns +
                          (line == chosen ? " * " : "   ") + pressure.textAt(line));
        }
        printLine(QString("%1 line %2: %3")
                      .arg(line_ > 0 ? "Live at" : "\nThe peak is at")
                      .arg(chosen + 1)
                      .arg(pressure.describe(pressure.at(chosen).value_or(PerClass()))));
        for (const LiveValue& value : pressure.liveAt(chosen))
            printLine(QString("%1 %2  %3, %4, %5")
                          .arg(QString::number(value.registers, 'g', 3).rightJustified(6),
                               pressure.nameOf(value.registerClass), value.name,
                               value.lastUse < 0 ? "never read"
                                                 : "until line " + QString::number(value.lastUse + 1),
                               value.definition < 0 ? "given to the function"
                                                    : QString("from line %1: ").arg(value.definition + 1) +
                                                          pressure.textAt(value.definition)));
        return Success;
    }

    QJsonObject toJson(const Pressure& pressure, int chosen) const {
        const auto numbered = [](int line) { return line < 0 ? QJsonValue() : QJsonValue(line + 1); };
        QJsonArray lines;
        for (int line = 0; line < pressure.lineCount(); ++line) {
            if (const std::optional<PerClass> counts = pressure.at(line)) {
                QJsonObject json = countsToJson(*counts);
                json["line"] = line + 1;
                json["text"] = pressure.textAt(line);
                lines << json;
            }
        }
        QJsonArray live;
        for (const LiveValue& value : pressure.liveAt(chosen))
            live << QJsonObject{{"name", value.name},
                                {"class", kClassNames.at(static_cast<std::size_t>(value.registerClass))},
                                {"registers", value.registers},
                                {"definition", numbered(value.definition)},
                                {"lastUse", numbered(value.lastUse)}};
        return {
            {"function", function_},
            {"basis", QStringList{"registers", "virtual", "estimate"}.at(static_cast<int>(pressure.basis()))},
            {"peak", countsToJson(pressure.peak())},
            {"peakLine", pressure.peakLine() + 1},
            {"lines", lines},
            {"live", live}};
    }

    Result<ExitStatus> printPeaks(const Trace& trace) const {
        TRY(Uniformity(function_).fetch(trace, replay_));
        const Peaks peaks = TRY(Peaks::of(trace, function_));
        const QStringList labels = passLabels(trace.timeline());
        QJsonArray json;
        std::vector<QStringList> rows{{"pass", "step", peaks.registers, "change", ""}};
        for (const Peaks::Point& point : peaks.points) {
            if (!point.peak)
                continue;
            const int change = peaks.changeAt(point.step);
            json << QJsonObject{{"step", point.step},
                                {"pass", trace.timeline().passOf(point.step).key()},
                                {"peak", *point.peak},
                                {"change", change},
                                {"estimate", point.isEstimate}};
            rows.push_back({labels[trace.timeline().steps()[point.step].pass], QString::number(point.step),
                            QString::number(*point.peak),
                            change == 0 ? QString() : QString::asprintf("%+d", change),
                            point.isEstimate ? "estimate" : ""});
        }
        if (json_)
            print(QJsonDocument(json));
        else
            printTable(rows);
        return Success;
    }

    Result<ExitStatus> printCosts(const Trace& trace, const Artifact& listing) const {
        if (SourceMap::basisOf(trace) == SourceMap::Basis::None)
            return fail("the input has no debug info, so nothing leads to its source",
                        "Make it again with -gline-tables-only, or record its source.");
        TRY(AssemblyLinks().fetch(trace, replay_));
        QJsonArray json;
        std::vector<QStringList> rows{{"line", "instructions", "spills", "peak"}};
        for (const auto& [place, cost] : TRY(lineCostsOf(*TRY(SourceMap::of(trace, replay_)), listing))) {
            json << QJsonObject{{"file", place.first},
                                {"line", place.second},
                                {"instructions", cost.instructions},
                                {"spills", cost.spills},
                                {"peak", cost.peak}};
            rows.push_back({place.first + u':' + QString::number(place.second),
                            QString::number(cost.instructions), QString::number(cost.spills),
                            QString::number(cost.peak)});
        }
        if (json_)
            print(QJsonDocument(json));
        else
            printTable(rows);
        return Success;
    }

    QString path_, step_, function_, kind_;
    int line_ = 0;
    bool bySource_ = false;
    bool json_ = false;
    ReplayOptions replay_;
    Trust trust_;
};

} // namespace

std::unique_ptr<Command> pressureCommand() {
    return std::make_unique<PressureCommand>();
}

} // namespace irscope::cli
