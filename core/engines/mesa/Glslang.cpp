#include "core/engines/mesa/Glslang.h"

#include "core/job/Choice.h"
#include "core/job/ShaderStages.h"
#include "core/support/Files.h"
#include "core/support/ScratchFolder.h"
#include "core/support/Text.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QStandardPaths>

namespace irscope::mesa {
namespace {

/// The first that fits counts. A source with none of these is a fragment shader.
constexpr auto kSignsOfStages = std::to_array<std::pair<const char*, const char*>>({
    {R"(\bEmitMeshTasksEXT\b)", "task"},
    {R"(\bSetMeshOutputsEXT\b)", "mesh"},
    {R"(\blocal_size_|\bnumthreads\b|\bgl_GlobalInvocationID\b)", "comp"},
    {R"(\bmax_vertices\b|\bmaxvertexcount\b)", "geom"},
    {R"(\(\s*vertices\s*=|\bpatchconstantfunc\b)", "tesc"},
    {R"(\bgl_TessCoord\b|\bSV_DomainLocation\b)", "tese"},
    {R"((?i)\)\s*:\s*SV_(Target|Depth))", "frag"},
    {R"(\bgl_Position\b|(?i)\)\s*:\s*SV_Position|\b(VS|vs|[Vv]ert)\w*\s*\()", "vert"},
});

struct HlslEntry {
    QString name;
    QString heading; ///< its attributes and its signature
};

/// Functions with attributes, with a semantic, or with a name such as `main` or `VSMain`.
std::vector<HlslEntry> entriesOfHlsl(const QString& text) {
    static const QRegularExpression function(
        R"(^((?:\[[^\n]*\]\s*)*)\w+\s+(\w+)\s*\([^;{}]*?\)(\s*:\s*\w+)?\s*\{)",
        QRegularExpression::MultilineOption);
    static const QRegularExpression telling(R"([Mm]ain|\A[VPCGHD]S(\b|_|[A-Z])|\A(vert|frag)\z)");
    std::vector<HlslEntry> entries;
    for (const QRegularExpressionMatch& match : function.globalMatch(text))
        if (!match.captured(1).isEmpty() || !match.captured(3).isEmpty() ||
            match.captured(2).contains(telling))
            entries.push_back({.name = match.captured(2), .heading = match.captured()});
    return entries;
}

Result<HlslEntry> chooseEntryOfHlsl(const Input& source, const JobOptions& options) {
    const std::vector<HlslEntry> entries = entriesOfHlsl(toQString(source.bytes));
    if (const auto named = std::ranges::find(entries, options.entry, &HlslEntry::name);
        !options.entry.isEmpty() || entries.empty())
        return named != entries.end() ? *named
                                      : HlslEntry{.name = options.entry.isEmpty() ? "main" : options.entry};
    std::vector<Candidate> candidates;
    candidates.reserve(entries.size());
    for (const HlslEntry& entry : entries)
        candidates.push_back({.name = entry.name});
    return entries[TRY(chooseProgram(candidates, {.program = options.program}, source.path))];
}

Result<QString> stageOf(const Input& source, const QString& given, const QString& telling) {
    if (const ShaderStage* stage = shaderStageNamed(given); !given.isEmpty())
        return stage != nullptr ? Result<QString>(stage->suffix)
                                : fail("there is no stage '" + given + u'\'',
                                       "The stages are vert, tesc, tese, geom, task, mesh, frag and comp.");
    static const QRegularExpression pragma(R"(#\s*pragma\s+shader_stage\((\w{4}))");
    for (const QString& word : QStringList{pragma.match(toQString(source.bytes)).captured(1)} +
                                   source.fileName().split(u'.').mid(1))
        if (const ShaderStage* stage = shaderStageNamed(word))
            return stage->suffix;
    for (const auto& [pattern, stage] : kSignsOfStages)
        if (telling.contains(QRegularExpression(pattern)))
            return stage;
    return "frag";
}

/// Sources that were written for glslc take `#include` for granted.
QString withIncludesAllowed(QString text) {
    static const QRegularExpression version(R"(^[ \t]*#[ \t]*version\b.*\n)",
                                            QRegularExpression::MultilineOption);
    const QRegularExpressionMatch match = version.match(text);
    if (!match.hasMatch() || !text.contains("include") || text.contains("GL_ARB_shading_language_include"))
        return text;
    const qsizetype nextLine = text.first(match.capturedEnd()).count(u'\n') + 1;
    return text.insert(match.capturedEnd(),
                       QString("#extension GL_GOOGLE_include_directive : enable\n#line %1\n").arg(nextLine));
}

Error mistakeInShader(const QString& output, const Input& source, const QString& copy) {
    static const QRegularExpression placed(R"(^ERROR: (.*?):(\d+): (.*?)\s*$)",
                                           QRegularExpression::MultilineOption);
    const QRegularExpressionMatch match = placed.match(output);
    const QString file = match.captured(1);
    return {.cause = match.hasMatch() ? match.captured(3)
                                      : "glslang: " + QString(output).remove(copy).simplified(),
            .remedy = "Correct the source, or give it its -I, -D, --stage and --entry.",
            .place = file == copy || !QFileInfo(file).isFile()
                         ? source.place(match.captured(2).toInt())
                         : Place{.file = file, .line = match.captured(2).toInt(), .text = contentOf(file)}};
}

} // namespace

Result<QString> findGlslang() {
    for (const char* name : {"glslang", "glslangValidator"})
        if (QString found = QStandardPaths::findExecutable(name); !found.isEmpty())
            return found;
    return fail("glslang is not installed", "Install the package glslang-tools.");
}

Result<std::string> compileShader(const Input& source, const JobOptions& options, const Limits& limits) {
    const QString text = toQString(source.bytes);
    const bool isHlsl =
        suffixOf(source.path) == "hlsl" || (!text.contains(QRegularExpression(R"(#\s*version)")) &&
                                            text.contains(QRegularExpression("SV_|numthreads")));
    const HlslEntry entry = isHlsl ? TRY(chooseEntryOfHlsl(source, options)) : HlslEntry();
    QStringList arguments{
        "-V", "-S", TRY(stageOf(source, options.stage, entry.heading.isEmpty() ? text : entry.heading))};
    // HLSL has a set of registers for each kind of resource, and Vulkan only one.
    if (isHlsl)
        arguments << "-D" << "-e" << entry.name << "--auto-map-bindings" << "--auto-map-locations"
                  << "--hlsl-iomap"
                  << "--shift-texture-binding" << "16" << "--shift-sampler-binding" << "144"
                  << "--shift-uav-binding" << "160";
    arguments << preprocessorOptions(options) << "-I" + QFileInfo(source.path).absolutePath();

    const ScratchFolder folder;
    TRY(folder.check());
    const QString copy = folder.filePath("source");
    TRY(saveFile(copy, isHlsl ? source.bytes : toBytes(withIncludesAllowed(text))));
    arguments << "-o" << folder.filePath("shader.spv") << copy;
    // Like glslang itself, this writes the oldest SPIR-V, unless the shader needs more.
    Captured run;
    for (const char* version : {"vulkan1.0", "vulkan1.2"}) {
        run = TRY(captureProgram(
            {.program = TRY(findGlslang()),
             .arguments = QStringList{"--target-env", version} + options.compilerOptions + arguments,
             .limits = limits}));
        if (run.exit.kind != Exit::Kind::Exited)
            return fail("glslang " + run.exit.describe());
        if (run.exit.succeeded())
            return contentOf(folder.filePath("shader.spv"));
    }
    return fail(mistakeInShader(toQString(run.output + run.errors), source, copy));
}

} // namespace irscope::mesa
