#include "core/engines/Engine.h"

#include "core/support/Text.h"

namespace irscope {

int Engine::toolsVersion(const Job& /*job*/, const RunInfo& run) const {
    return llvmVersion().value_or(run.versionOf("LLVM").section(u'.', 0, 0).toInt());
}

QString Engine::expandedPipeline(const Job& job, const std::stop_token& /*stop*/) const {
    return job.options.passes.value_or("default<" + job.level() + u'>');
}

Finding Finding::on(const char* name, const char* allows, const Result<QString>& found) {
    return {.name = name,
            .available = found.has_value(),
            .versions = found.value_or(QString()),
            .allows = allows,
            .problem = found ? QString() : found.error().cause,
            .remedy = found ? QString() : found.error().remedy};
}

Finding Engine::findingOnItself(const QString& allows) const {
    Finding finding{.name = name() + " engine", .allows = allows};
    const Result<EngineDescription> description = describe();
    if (!description) {
        finding.problem = description.error().cause;
        finding.remedy = description.error().remedy;
        return finding;
    }
    QStringList versions;
    for (const protocol::Tool& tool : description->tools)
        versions << toQString(tool.name + ' ' + tool.version);
    finding.available = true;
    finding.versions = versions.join(", ");
    finding.targets = description->targets;
    return finding;
}

} // namespace irscope
