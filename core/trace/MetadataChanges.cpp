#include "core/trace/MetadataChanges.h"

#include "core/support/Text.h"

#include <QRegularExpression>

namespace irscope {
namespace {

/// A hash of what `!IGCMetadata` says. It ignores the numbers of nodes, and the order of maps and sets, which
/// IGC sorts by addresses that differ from one replay to the next.
class MeaningHasher {
public:
    explicit MeaningHasher(const std::string& text) : definitions_(definitionsIn(text)) {}

    std::size_t hashOf(std::string_view node, int depth = 0) {
        constexpr int kDeeperThanIgc = 50;
        static const QRegularExpression position(R"((?<=Map|Value|Set)\[\d+\])");
        const std::string_view operands = textAfter(node, " = ");
        std::size_t hash = qHash(toQString(withoutReferences(operands)).remove(position));
        std::size_t key = 0;
        for (const Reference reference :
             depth < kDeeperThanIgc ? referencesIn(operands) : std::vector<Reference>()) {
            const std::string_view child = definitions_(reference);
            if (!hashes_.contains(reference.key()))
                hashes_[reference.key()] = hashOf(child, depth + 1);
            // A map is a list in which each key is followed by its value.
            const std::size_t own = hashes_[reference.key()];
            hash += qHashMulti(0, own, std::exchange(key, contains(child, "Map[") ? own : 0));
        }
        return hash;
    }

private:
    DefinitionLookup definitions_;
    std::unordered_map<std::uint64_t, std::size_t> hashes_;
};

std::size_t meaningOf(const std::string& text) {
    return MeaningHasher(text).hashOf(std::string_view(text).substr(0, text.find('\n')));
}

} // namespace

Result<> judgeTrueMetadata(const Trace& trace, MetadataVerdicts& verdicts) {
    const Timeline& timeline = trace.timeline();
    const QHash<QString, std::string> hashes = TRY(trace.artifactHashes(kMetadataArtifact));
    for (const auto& [after, hash] : hashes.asKeyValueRange()) {
        const int step = after.toInt();
        const QString before = QString::number(step - 1);
        if (step < 1 || step >= timeline.stepCount() || timeline.steps()[step].changed() ||
            verdicts.contains(step) || !hashes.contains(before))
            continue;
        verdicts[step] =
            hashes[before] != hash &&
            meaningOf(TRY(trace.artifact(kMetadataArtifact, before)).value_or(Artifact()).text) !=
                meaningOf(TRY(trace.artifact(kMetadataArtifact, after)).value_or(Artifact()).text);
    }
    return {};
}

} // namespace irscope
