#include "core/analysis/Explanation.h"

#include "core/diff/Names.h"
#include "core/ir/names/ShortNames.h"
#include "core/support/Text.h"
#include "passes/schema/Enumerations.h"

#include <QRegularExpression>

namespace irscope {
namespace {

constexpr qsizetype kMaxDefinitions = 8;
constexpr qsizetype kMaxDefinitionLength = 400;

constexpr auto kAmdgpuSpaces = std::to_array<schema::Named>({{0, "flat"},
                                                             {1, "global"},
                                                             {2, "region (GDS)"},
                                                             {3, "local (LDS)"},
                                                             {4, "constant"},
                                                             {5, "private (scratch)"},
                                                             {6, "constant, with 32-bit addresses"},
                                                             {7, "buffer fat pointer"},
                                                             {8, "buffer resource"}});
constexpr auto kNvptxSpaces = std::to_array<schema::Named>(
    {{0, "generic"}, {1, "global"}, {3, "shared"}, {4, "constant"}, {5, "local"}, {101, "parameter"}});

QString nameIn(schema::Enumeration enumeration, const QString& number) {
    const std::string_view name = schema::nameOf(enumeration, number.toLongLong());
    return name.empty() ? number : toQString(name);
}

/// The definition, and then those that it refers to.
QString explainReference(std::string_view name, const DefinitionLookup& definitions) {
    std::vector<Reference> references = referencesIn(' ' + std::string(name));
    QStringList lines;
    for (std::size_t next = 0; next < references.size() && lines.size() < kMaxDefinitions; ++next) {
        const std::string_view line = definitions(references[next]);
        lines << toQString(line).left(kMaxDefinitionLength);
        for (const Reference reference : next == 0 ? referencesIn(line) : std::vector<Reference>())
            if (std::ranges::find(references, reference) == references.end())
                references.push_back(reference);
    }
    return lines.join(u'\n').trimmed();
}

QString explainAddressSpace(const QString& number, const Job& job) {
    const schema::Enumeration spaces =
        job.plan.triple.startsWith("amdgcn")  ? schema::Enumeration(kAmdgpuSpaces)
        : job.plan.triple.startsWith("nvptx") ? schema::Enumeration(kNvptxSpaces)
                                              : schema::Enumeration(schema::kAddressSpaces);
    const QString name = nameIn(spaces, number);
    if (name != number)
        return "address space " + number + ": " + name +
               (job.plan.triple.isEmpty() && !job.plan.target.isOf("intel") ? ", if this is SPIR" : "");
    return "address space " + number +
           (job.plan.target.isOf("intel") && number.size() > 3 ? ": an encoded graphics resource" : "");
}

/// `fields` are the element type, and then the numbers.
QString explainType(const QString& family, const QStringList& fields) {
    if (family.endsWith("Image") && fields.size() >= 7)
        return (fields.size() > 7 ? nameIn(schema::kImageAccesses, fields[7]) + u' ' : QString()) +
               nameIn(schema::kImageDimensions, fields[1]) + (fields[2] == "1" ? " depth" : "") +
               (fields[4] == "1" ? " multisampled" : "") + " image" + (fields[3] == "1" ? " array" : "") +
               (fields[0] != "void" ? " of " + fields[0] : "") +
               (fields[6] != "0" ? ", format " + fields[6] : "");
    if (!family.contains("Matrix") || fields.size() < 5)
        return {};
    const bool isKhronos = family.startsWith("Cooperative");
    // Without a use, Intel's type tells it by its layout.
    const QString use = isKhronos ? fields[4]
                                  : fields.value(5, fields[3] == "2"   ? "0"
                                                    : fields[3] == "3" ? "1"
                                                                       : "2");
    return fields[isKhronos ? 2 : 1] + "×" + fields[isKhronos ? 3 : 2] + u' ' + fields[0] + u' ' +
           nameIn(schema::kMatrixUses, use) + ", " + nameIn(schema::kScopes, fields[isKhronos ? 1 : 4]) +
           " scope";
}

} // namespace

QString explain(std::string_view line, std::size_t column, const DefinitionLookup& definitions,
                const Job& job) {
    const std::string name = nameAt(line, llvmIr(), column);
    if (name.starts_with('!') || name.starts_with('#'))
        return explainReference(name, definitions);
    if (name.starts_with("@_Z"))
        return fullNameOf(unescapedName(name));

    static const QRegularExpression construct(
        R"re(addrspace[ (](?<space>\d+)|%"?spirv\.(?<named>\w+)\._(?<suffix>\w+)|target\("spirv\.(?<target>\w+)", (?<list>[^)]*)\))re"
        R"re(|%"?intel\.joint_matrix_(?<role>packedA|packedB|acc)_(?<size>\d+x\d+)_(?<element>[if]\d+))re");
    const qsizetype at = toQString(line.substr(0, std::min(column, line.size()))).size();
    for (const QRegularExpressionMatch& match : construct.globalMatch(toQString(line))) {
        if (at < match.capturedStart() || at > match.capturedEnd())
            continue;
        if (match.hasCaptured("space"))
            return explainAddressSpace(match.captured("space"), job);
        if (match.hasCaptured("named"))
            return explainType(match.captured("named"), match.captured("suffix").split(u'_'));
        if (match.hasCaptured("target"))
            return explainType(match.captured("target"), match.captured("list").split(", "));
        const QString role = match.captured("role");
        return match.captured("size").replace(u'x', "×") + u' ' + match.captured("element") +
               (role == "acc" ? " accumulator" : " matrix " + role.right(1));
    }
    return {};
}

} // namespace irscope
