#include "core/validate/KernelVersions.h"

#include "core/ir/Dialects.h"
#include "core/replay/ExactModule.h"

#include <set>

namespace irscope::validate {
namespace {

bool hasBody(const Change* version) {
    return version != nullptr && version->layout != 0;
}

/// A number such as `%6` is a type, and no value, where the grammar has a type come first.
bool isNumberedType(const Tokens& tokens, std::size_t index, std::string_view line) {
    constexpr std::array kBeforeTypes{"getelementptr",
                                      "inbounds",
                                      "nusw",
                                      "nuw",
                                      "alloca",
                                      "load",
                                      "volatile",
                                      "store",
                                      "phi",
                                      "call",
                                      "extractvalue",
                                      "insertvalue",
                                      "global",
                                      "constant",
                                      "x",
                                      "(",
                                      "{"};
    return index > 0 && tokens[index].kind == TokenKind::Local && isNumberedName(tokens[index].in(line)) &&
           (std::ranges::count(kBeforeTypes, tokens[index - 1].in(line)) > 0 || contains(line, " = type "));
}

} // namespace

Result<StepRange> runnableSteps(const Trace& trace, const QString& kernel) {
    const Timeline& timeline = trace.timeline();
    const auto irAt = [&](int step) { return timeline.versionAt(kernel, llvmIr(), step); };
    if (!trace.job().options.only.empty())
        return fail("a kernel runs with all that it calls, and this trace keeps only some functions",
                    "Record it again without --only.");
    StepRange range{.first = timeline.lastInputStep()};
    while (range.first <= timeline.lastRecordedStep() && !hasBody(irAt(range.first)))
        ++range.first;
    if (range.first > timeline.lastRecordedStep())
        return fail("the trace has no LLVM IR of '" + kernel + "'",
                    "Only LLVM IR can be run, and no machine code.");

    range.last = range.first;
    for (int step = range.first + 1; step <= timeline.lastRecordedStep(); range.last = step++) {
        const Pass& pass = timeline.passOf(step);
        const bool isOwn = timeline.concerns(step, kernel);
        range.reachesMachineCode =
            isOwn && (timeline.codeAt(kernel, step) != irAt(step) || pass.key() == "EmitPass");
        if (range.reachesMachineCode || pass.isReload() || timeline.steps()[step].failed() ||
            !hasBody(irAt(step)))
            break;
        if (pass.key() == "igc-builtin-import" && timeline.passOf(range.first).key() != pass.key())
            range.first = step;
    }
    return range;
}

bool KernelVersions::isChangedBy(int step) const {
    return std::ranges::any_of(trace_.timeline().changesOf(step), [&](const Change& change) {
        return sent_.contains(change.part) || trace_.timeline().parts()[change.part].kind == PartKind::Header;
    });
}

/// A trace has no comdats, and numbers of globals would have gaps. IGC marks some results `alwaysinline`,
/// which no parser takes.
KernelVersions::Piece KernelVersions::pieceOf(std::string_view text) const {
    const Timeline& timeline = trace_.timeline();
    Piece piece{.references = referencesIn(text)};
    std::set<std::string_view> seen;
    for (const std::string_view line : splitLines(text)) {
        const Tokens tokens = llvmIr().tokensOf(line);
        std::size_t copied = 0;
        for (std::size_t index = 0; index < tokens.size(); ++index) {
            const Token& token = tokens[index];
            const std::string_view word = token.in(line);
            const bool isGlobal = token.kind == TokenKind::Global;
            if (isGlobal && isNumberedName(word)) {
                piece.text.append(line.substr(copied, token.begin - copied))
                    .append("@unnamed.")
                    .append(word.substr(1));
                copied = token.end();
            } else if (word == "alwaysinline") {
                piece.text += line.substr(copied, token.begin - copied);
                copied = token.end();
            } else if (token.kind == TokenKind::Word && word == "comdat" && index > 0) {
                const bool followsComma = tokens[index - 1].in(line) == ",";
                piece.text += line.substr(copied, tokens[followsComma ? index - 1 : index].begin - copied);
                copied = line.substr(token.end()).starts_with('(') && index + 3 < tokens.size()
                             ? tokens[index + 3].end()
                             : token.end();
            }
            piece.hasNumberedTypes |= isNumberedType(tokens, index, line);
            if ((!isGlobal && (token.kind != TokenKind::Local || isNumberedName(word))) ||
                !seen.insert(word).second)
                continue;
            const QString name = unescapedName(word);
            for (const PartKind kind : {PartKind::Function, PartKind::Global, PartKind::Type})
                if (const std::optional<int> part =
                        isGlobal != (kind == PartKind::Type) ? timeline.findPart(kind, name) : std::nullopt)
                    piece.parts.push_back(*part);
        }
        piece.text.append(line.substr(copied)).push_back('\n');
    }
    return piece;
}

Result<const KernelVersions::Piece*> KernelVersions::pieceOf(const Change& version, bool isPlaceholder) {
    const std::pair key(version.text, isPlaceholder);
    if (const auto known = pieces_.find(key); known != pieces_.end())
        return &known->second;
    const SharedBytes text = TRY(trace_.sharedText(version));
    return &(pieces_[key] = isPlaceholder ? pieceOf(std::string(defineLineOf(*text)) + "\n  unreachable\n}\n")
                                          : pieceOf(*text));
}

/// All that the roots lead to. With `bodies`, the functions that are not among those count as placeholders.
Result<std::vector<const Change*>> KernelVersions::usedAt(int step, std::vector<int> roots,
                                                          const QSet<int>* bodies) {
    std::vector<const Change*> used;
    for (QSet<int> seen; !roots.empty();) {
        const int part = roots.back();
        roots.pop_back();
        const Change* version = trace_.timeline().versionAt(part, step);
        if (version == nullptr || seen.contains(part))
            continue;
        seen.insert(part);
        used.push_back(version);
        const Piece* piece =
            TRY(pieceOf(*version, bodies != nullptr && hasBody(version) && !bodies->contains(part)));
        roots.insert(roots.end(), piece->parts.begin(), piece->parts.end());
    }
    return used;
}

/// Debug info leads everywhere and changes no result, so its nodes are left empty, like those that name a
/// global.
Result<std::string> KernelVersions::definitionsOf(std::vector<Reference> references, int step) const {
    const DefinitionLookup lookup = TRY(trace_.definitionsAt(step));
    std::string text;
    for (std::set<Reference> seen; !references.empty();) {
        const Reference reference = references.back();
        references.pop_back();
        if (!seen.insert(reference).second)
            continue;
        const std::string_view line = lookup(reference);
        const std::vector<Reference> inner = referencesIn(line);
        const bool isDebugInfo = contains(line.substr(0, line.find('(')), "!DI") && !line.ends_with("()");
        if (reference.sigil == '!' &&
            (line.empty() || isDebugInfo || contains(line, " @") || contains(line, " %"))) {
            text += '!' + std::to_string(reference.number) + " = !{}\n";
        } else {
            text.append(line).push_back('\n');
            references.insert(references.end(), inner.begin(), inner.end());
        }
    }
    return text;
}

/// The definitions of all the module's types.
Result<std::string> KernelVersions::typesAt(int step) const {
    const Artifact module = TRY(moduleAt(trace_, step, options_));
    std::string types;
    for (const std::string_view line : splitLines(module.text))
        if (line.starts_with('%') && contains(line, " = type "))
            types.append(line).push_back('\n');
    return types;
}

Result<protocol::KernelVersion> KernelVersions::at(int step) {
    const Timeline& timeline = trace_.timeline();
    std::vector<int> always;
    for (const auto& [kind, name] : {std::pair(PartKind::Header, QString()),
                                     {PartKind::NamedMetadata, "llvm.module.flags"},
                                     {PartKind::Function, kernel_}})
        if (const std::optional<int> part = timeline.findPart(kind, name))
            always.push_back(*part);

    // A new layout, or a callee that has gained or lost its body, changes what unchanged text means.
    const std::vector<const Change*> used = TRY(usedAt(step, always, nullptr));
    const bool isAllNew = std::ranges::any_of(used, [&](const Change* version) {
        const PartKind kind = timeline.parts()[version->part].kind;
        const Change* earlier = sent_.value(version->part, kind == PartKind::Header ? nullptr : version);
        return earlier != version &&
               (kind == PartKind::Header || kind == PartKind::Type || hasBody(earlier) != hasBody(version));
    });
    QSet<int> bodies;
    std::vector<int> roots = always;
    QHash<int, const Change*> sent;
    for (const Change* version : used) {
        sent[version->part] = version;
        if (isAllNew || sent_.value(version->part) != version) {
            bodies.insert(version->part);
            roots.push_back(version->part);
        }
    }
    sent_ = std::move(sent);

    std::vector<const Change*> included = TRY(usedAt(step, roots, &bodies));
    std::ranges::sort(included, {}, [&](const Change* version) {
        return std::pair(timeline.parts()[version->part].kind, version->part);
    });
    protocol::KernelVersion result;
    std::vector<Reference> references;
    std::string header;
    std::string types;
    bool hasNumberedTypes = false;
    for (const Change* version : included) {
        const bool isPlaceholder = hasBody(version) && !bodies.contains(version->part);
        const Piece* piece = TRY(pieceOf(*version, isPlaceholder));
        const PartKind kind = timeline.parts()[version->part].kind;
        (kind == PartKind::Header ? header : kind == PartKind::Type ? types : result.text) += piece->text;
        hasNumberedTypes |= piece->hasNumberedTypes;
        references.insert(references.end(), piece->references.begin(), piece->references.end());
        if (const std::string name = toBytes(timeline.parts()[version->part].name); isPlaceholder)
            result.unchanged.push_back(isNumberedName('@' + name) ? "unnamed." + name : name);
    }
    result.text = header + (hasNumberedTypes ? TRY(typesAt(step)) : types) + result.text +
                  TRY(definitionsOf(std::move(references), step));
    return result;
}

Result<std::vector<int>> linesOfInstructions(const Trace& trace, const Change& version) {
    const SharedBytes text = TRY(trace.sharedText(version));
    const std::vector<std::string_view> lines = splitLines(*text);
    const std::vector<std::uint32_t> ids = TRY(trace.layout(version)).lineIds;
    std::vector<int> found;
    for (int line = 0; line < std::min(std::ssize(lines), std::ssize(ids)); ++line)
        if (ids[line] != 0 && lines[line].starts_with(' ') && !isDebugStatement(lines[line]))
            found.push_back(line);
    return found;
}

} // namespace irscope::validate
