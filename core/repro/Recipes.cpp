#include "core/repro/Recipes.h"

#include "core/engines/Registry.h"
#include "core/engines/StockTools.h"
#include "core/engines/clang/Cc1.h"
#include "core/repro/ModuleText.h"
#include "core/repro/PassPipeline.h"
#include "core/support/Text.h"

#include <QSet>

#include <set>

namespace irscope::repro {
namespace {

using Scope = Recipe::Scope;

constexpr qsizetype kMaxSpellings = 6;

Input asOriginal(Input input) {
    constexpr std::array kSuffixes{".ll",  ".bc",  ".spv", ".spvasm", ".cl",
                                   ".mir", ".log", ".txt", ".cpp"}; // in the order of the formats
    input.path = QString("input") + kSuffixes[static_cast<std::size_t>(input.format)];
    return input;
}

/// No stock tool retargets SPIR, so they start from what irscope has made of the input.
Result<Input> moduleAfterInputStage(const Trace& trace, const ReplayOptions& options) {
    std::string module = TRY(moduleAt(trace, trace.timeline().lastInputStep(), options)).text;
    return Input{.path = "prepared.ll", .bytes = std::move(module)};
}

class Planner {
public:
    Planner(const Trace& trace, int step, const ReplayOptions& options)
        : trace_(trace), step_(step), options_(options) {}

    Result<Materials> gather() {
        materials_.original = asOriginal(trace_.job().input);
        if (trace_.job().isBuild())
            materials_.original = {
                .path = "input." +
                        Cc1Line(trace_.job().plan.cc1).language().replace("cuda", "cu").replace("c++", "cpp"),
                .format = Format::Source,
                .bytes = TRY(preprocessedSourceOf(trace_.job(), options_.stop))};
        Job whole = trace_.job();
        whole.input = materials_.original;
        whole.test.reset();
        const Job ofClang = whole;
        if (whole.isBuild() && !trace_.job().input.translation) { // the front end has failed
            materials_.recipes.push_back(materials_.ofClang.emplace(Scope::WholeJob, ofClang));
            return std::move(materials_);
        }
        if (!compilerOf(whole).stockToolsTakeInputOf(whole) || whole.input.format == Format::Log)
            whole = withInput(whole, TRY(moduleAfterInputStage(trace_, options_)));
        if (!whole.plan.hasFixedPipeline && !whole.options.skips.empty())
            whole.options.passes = withoutSkipped(whole);

        const int previous = stepWithModule(timeline_, std::max(step_ - 1, 0));
        if (timeline_.passOf(previous).unitKind != UnitKind::None) {
            std::string text = TRY(moduleAt(trace_, previous, options_)).text;
            materials_.before =
                Input{.path = isMir(text) ? "before.mir" : "before.ll", .bytes = std::move(text)};
        }
        const bool stockComesFirst = whole.runsFixedPipeline();
        if (stockComesFirst)
            add(Scope::WholeJob, whole);
        if (materials_.before && pass_.stageKind != StageKind::Input && !pass_.argument.isEmpty()) {
            if (whole.plan.hasFixedPipeline)
                addPassOfIgc(*materials_.before, whole);
            else if (pass_.stageKind != StageKind::CodeGeneration)
                addOptimizerRecipes(*materials_.before, whole);
        }
        if (materials_.before && pass_.stageKind == StageKind::CodeGeneration && !whole.plan.hasFixedPipeline)
            TRY(addCodeGeneratorRecipes(*materials_.before, whole));
        if (ofClang.isBuild() && ofClang.options.skips.empty() && !ofClang.options.passes &&
            ofClang.options.launchBound == 0)
            materials_.recipes.push_back(materials_.ofClang.emplace(Scope::WholeJob, ofClang));
        if (!stockComesFirst)
            add(Scope::WholeJob, whole);
        return std::move(materials_);
    }

private:
    void add(Scope scope, Job job) { materials_.recipes.push_back({.scope = scope, .job = std::move(job)}); }

    /// Where nothing has changed the module before a step, the original serves.
    Job startingAt(int step, const Input& module, const Job& whole) const {
        const auto earlier = std::span(timeline_.steps()).first(step).subspan(1);
        const bool isUntouched = whole.input.format == Format::LlvmText && !isMir(module.bytes) &&
                                 std::ranges::none_of(earlier, &Step::changed);
        return isUntouched ? whole : withInput(whole, module);
    }

    QString withoutSkipped(const Job& job) const {
        const PassPipeline pipeline(compilerOf(job).expandedPipeline(job, options_.stop));
        QSet<int> skipped;
        for (const QString& skip : job.options.skips) {
            const PassReference wanted = PassReference::parse(skip).value_or(PassReference());
            int occurrence = 0;
            for (const int pass : pipeline.find(wanted.pass))
                if (++occurrence == wanted.occurrence || wanted.occurrence == 0)
                    skipped << pass;
        }
        return pipeline.keeping([&](int pass) { return !skipped.contains(pass); });
    }

    void addPassOfIgc(const Input& before, const Job& whole) {
        Job job = startingAt(step_, before, whole);
        job.options.passes = pass_.argument;
        if (!whole.runsPassesAlone())
            job.options.compilerOptions.clear(); // they are ocloc's
        add(Scope::OnePass, job);
    }

    void addOptimizerRecipes(const Input& before, Job whole) {
        whole.options.codegen = false;
        const PassPipeline pipeline(compilerOf(whole).expandedPipeline(whole, options_.stop));
        std::vector<int> places = pipeline.find(pass_.argument);
        // Occurrences count in the order of first runs, so the Nth place is only the likeliest.
        if (std::cmp_less_equal(pass_.occurrence, places.size()))
            std::ranges::rotate(places, places.begin() + pass_.occurrence - 1);

        QStringList spellings;
        for (const int place : places)
            spellings << pipeline.passes()[place]
                      << pipeline.keeping([&](int pass) { return pass == place; });
        spellings << pass_.argument;
        spellings.removeDuplicates();
        Job alone = startingAt(step_, before, whole);
        for (const QString& spelling : spellings.mid(0, kMaxSpellings)) {
            alone.options.passes = spelling;
            add(Scope::OnePass, alone);
        }
        if (places.empty())
            return;
        for (const int last : std::set{places.front(), std::ranges::max(places)}) {
            whole.options.passes = pipeline.keeping([&](int pass) { return pass <= last; });
            add(Scope::ShortPipeline, whole);
        }
    }

    Result<> addCodeGeneratorRecipes(const Input& before, Job whole) {
        const auto withOption = [](Job job, const QString& option) {
            job.options.compilerOptions << option;
            return job;
        };
        if (needsIgcOpt(whole))
            whole.options.compilerOptions.clear(); // they are the built-in passes'
        whole.options.passes = "";
        if (isMir(before.bytes) && !pass_.argument.isEmpty())
            add(Scope::OnePass, withOption(withInput(whole, before), "-run-pass=" + pass_.argument));
        if (pass_.unitKind != UnitKind::MachineFunction && !pass_.argument.isEmpty()) {
            Job job = startingAt(step_, before, whole);
            job.plan.optimizerKnowsDevice = !job.plan.target.device.isEmpty();
            job.options.passes = pass_.argument;
            job.options.codegen = false;
            add(Scope::OnePass, job);
        }

        int first = step_;
        while (timeline_.passOf(first - 1).stage == pass_.stage)
            --first;
        std::string module = TRY(moduleAt(trace_, first - 1, options_)).text;
        const Job generator = startingAt(first, {.path = "optimized.ll", .bytes = std::move(module)}, whole);
        const auto instance = std::ranges::count_if(timeline_.passes(), [&](const Pass& other) {
            return other.stage == pass_.stage && other.argument == pass_.argument &&
                   other.occurrence < pass_.occurrence;
        });
        if (!pass_.argument.isEmpty())
            add(Scope::ShortPipeline,
                withOption(generator, "-stop-after=" + pass_.argument +
                                          (instance > 0 ? u',' + QString::number(instance) : QString())));
        add(Scope::CodeGenerator, generator);
        return {};
    }

    const Trace& trace_;
    int step_;
    const ReplayOptions& options_;
    const Timeline& timeline_ = trace_.timeline();
    const Pass& pass_ = timeline_.passOf(step_);
    Materials materials_;
};

} // namespace

QString describe(Recipe::Scope scope) {
    return QStringList{"the one pass", "a shortened pipeline", "the code generator", "the whole job"}.at(
        static_cast<int>(scope));
}

Result<Materials> gatherMaterials(const Trace& trace, int step, const ReplayOptions& options) {
    return Planner(trace, step, options).gather();
}

Result<std::vector<Recipe>> recipesFromIrToIr(const Trace& trace, int step, const Materials& materials,
                                              const ReplayOptions& options) {
    std::vector<Recipe> recipes;
    if (!materials.before)
        return recipes;
    const auto addAlone = [&](const Job& job) {
        recipes.push_back({.scope = Scope::OnePass, .job = withInput(job, *materials.before)});
    };
    const Pass& pass = trace.timeline().passOf(step);
    for (const Recipe& recipe : materials.recipes) {
        if (recipe.scope == Scope::OnePass)
            addAlone(recipe.job);
        if (recipe.scope == Scope::ShortPipeline && pass.stageKind == StageKind::CodeGeneration) {
            Job job = recipe.job;
            job.options.compilerOptions.removeLast();
            job.options.compilerOptions << "-start-before=" + pass.argument << "-stop-after=" + pass.argument;
            addAlone(job);
        }
        if (recipe.scope == Scope::ShortPipeline && recipe.job.input.format == Format::LlvmText)
            recipes.push_back(recipe);
    }
    Job optimizer = materials.recipes.back().job;
    if (optimizer.plan.hasFixedPipeline || pass.stageKind == StageKind::CodeGeneration)
        return recipes;

    // LLVM does not know a plugin's pass by the name that the user calls it.
    optimizer.options.codegen = false;
    const PassPipeline named(pass.argument.isEmpty() ? optimizer.options.passes.value_or("") : "");
    for (const QString& name : named.passes()) {
        Job job = optimizer;
        job.options.passes = name;
        if (!name.startsWith("default<"))
            addAlone(job);
    }
    recipes.push_back({.scope = Scope::ShortPipeline,
                       .job = withInput(optimizer, TRY(moduleAfterInputStage(trace, options)))});
    return recipes;
}

Job withInput(Job job, Input input) {
    job.input = std::move(input);
    job.options.launchBound = 0;
    job.plan.overridesTriple = job.plan.retargets = job.plan.needsLibclc = job.plan.needsLibdevice =
        job.options.debugify = false;
    if (job.isBuild()) {
        job.options.plugins << Cc1Line(std::exchange(job.plan.cc1, {})).plugins();
        job.options.compilerOptions.clear(); // they are the driver's
    }
    if (job.plan.frontEnd == FrontEnd::Clang)
        job.options.compilerOptions.removeIf([](const QString& option) {
            return option.startsWith("-cl-") || option.startsWith("-D") || option == "-w";
        });
    job.plan.frontEnd = FrontEnd::None;
    return job;
}

} // namespace irscope::repro
