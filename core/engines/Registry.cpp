#include "core/engines/Registry.h"

#include "core/engines/AddedList.h"
#include "core/engines/igc/IgcEngine.h"
#include "core/engines/imports/ImportEngines.h"
#include "core/engines/imports/ListingEngine.h"
#include "core/engines/llvm/AddedEngines.h"
#include "core/engines/llvm/LlvmEngine.h"
#include "core/engines/llvm/LogEngine.h"
#include "core/engines/mesa/MesaEngine.h"
#include "core/engines/ocloc/OclocEngine.h"
#include "core/support/NearestName.h"

namespace irscope {
namespace {

class UnknownEngine final : public Engine {
public:
    QString id() const override { return {}; }
    Capabilities capabilities() const override { return {}; }

    bool isInstalled() const override { return false; }
    Error explainAbsence() const override {
        return {.cause = "this irscope has no such engine",
                .remedy = "`irscope doctor` lists those that it has."};
    }
    Result<> plan(Job& /*job*/, const IrFacts& /*facts*/, const Limits& /*limits*/) const override {
        return fail(explainAbsence());
    }
    Result<Ending> run(const Job& /*job*/, const RunRequest& /*request*/,
                       const Listener& /*listener*/) const override {
        return fail(explainAbsence());
    }
};

std::vector<std::unique_ptr<Engine>>& engines() {
    static std::vector<std::unique_ptr<Engine>> all = [] {
        std::vector<std::unique_ptr<Engine>> known;
        known.push_back(makeIgcEngine());
        std::ranges::move(makeLlvmEngines(), std::back_inserter(known));
        known.push_back(makeLlvmLogEngine());
        known.push_back(makeOclocEngine());
        std::ranges::move(mesa::makeEngines(), std::back_inserter(known));
        known.push_back(makeDumpsEngine());
        known.push_back(makeLogEngine());
        known.push_back(makeMlirEngine());
        known.push_back(makeListingEngine());
        return known;
    }();
    return all;
}

std::vector<const Engine*> enginesOfUser() {
    std::vector<const Engine*> added = addedLlvmEngines();
    std::ranges::copy(addedOclocEngines(), std::back_inserter(added));
    std::ranges::copy(mesa::addedEngines(), std::back_inserter(added));
    return added;
}

} // namespace

std::vector<const Engine*> allEngines() {
    std::vector<const Engine*> all;
    std::ranges::transform(engines(), std::back_inserter(all), &std::unique_ptr<Engine>::get);
    std::ranges::copy(enginesOfUser(), std::back_inserter(all));
    return all;
}

std::vector<const Engine*> installedEngines() {
    std::vector<const Engine*> installed = allEngines();
    std::erase_if(installed, [](const Engine* engine) { return !engine->isInstalled(); });
    return installed;
}

void registerEngine(std::unique_ptr<Engine> engine) {
    engines().push_back(std::move(engine));
}

const Engine& engineNamed(const QString& id) {
    static const UnknownEngine unknown;
    if (const auto found = std::ranges::find(engines(), id, &Engine::id); found != engines().end())
        return **found;
    const std::vector<const Engine*> added = enginesOfUser();
    const auto found = std::ranges::find(added, id, &Engine::id);
    return found != added.end() ? **found : static_cast<const Engine&>(unknown);
}

Result<const Engine*> findLlvmEngine(int version) {
    for (const Engine* engine : installedEngines())
        if (engine->llvmVersion() == version)
            return engine;
    return fail(explainMissingLlvm(version));
}

std::vector<Finding> checkInstallation() {
    std::vector<Finding> findings;
    for (const Engine* engine : allEngines())
        std::ranges::move(engine->checkup(), std::back_inserter(findings));
    return findings;
}

Result<AddedEngine> addEngine(const QString& path, const ActivityReporter& report,
                              const std::stop_token& stop) {
    if (const QString ocloc = oclocAt(path); !ocloc.isEmpty())
        return addOclocEngine(ocloc, stop);
    Result<AddedEngine> llvm = addLlvmEngine(path, report, stop);
    const std::vector<mesa::Driver> drivers =
        llvm || stop.stop_requested() ? std::vector<mesa::Driver>() : mesa::Driver::at(path);
    return drivers.empty() ? llvm : mesa::addDrivers(drivers);
}

Result<> removeEngine(const QString& id) {
    if (const QStringList ids = readAddedList().keys(); !ids.contains(id))
        return fail("no engine '" + id + "' has been added",
                    didYouMean(id, ids) + " `irscope engines` lists them.");
    engineNamed(id).forget();
    return setAddedEntry(id, {});
}

} // namespace irscope
