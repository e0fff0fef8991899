#include "core/breakpoints/TextSearch.h"

#include "core/support/Text.h"

#include <QStringDecoder>
#include <QThread>

#include <cstring>
#include <future>

namespace irscope {
namespace {

constexpr int kMostThreads = 8;

} // namespace

TextSearch::TextSearch(const Trace& trace, const Breakpoint& breakpoint)
    : trace_(&trace), breakpoint_(breakpoint), literal_(breakpoint.argument.toStdString()),
      pattern_(breakpoint.argument, QRegularExpression::MultilineOption) {}

Result<TextSearch> TextSearch::in(const Trace& trace, const Breakpoint& breakpoint) {
    TextSearch finder(trace, breakpoint);
    for (int step = 0; step < trace.timeline().stepCount() && !finder.inDefinitions_; ++step)
        if (const ContentId definitions = trace.timeline().steps()[step].definitions; definitions != 0)
            finder.inDefinitions_ = finder.search(TRY(trace.text({.text = definitions}))).has_value();
    return finder;
}

std::optional<TextSearch::Found> TextSearch::search(const std::string& text) const {
    std::size_t at = 0;
    if (breakpoint_.kind == Breakpoint::Kind::Text) {
        // On texts with few different letters, `strstr` is several times as fast as `memmem`. It ends at a
        // zero.
        const char* found = std::strstr(text.c_str(), literal_.c_str());
        at = found != nullptr ? found - text.data() : text.find(literal_, std::strlen(text.c_str()));
        if (at == std::string::npos)
            return std::nullopt;
    } else {
        // A new string for each of many large texts would cost a page fault for each 4 KB.
        thread_local QString decoded;
        decoded.resize(std::ssize(text));
        QStringDecoder decoder(QStringDecoder::Utf8, QStringDecoder::Flag::Stateless);
        decoded.resize(decoder.appendToBuffer(decoded.data(), text) - decoded.constData());
        if (decoder.hasError())
            decoded = toQString(text);
        const QRegularExpressionMatch match =
            pattern_.match(decoded, 0, QRegularExpression::NormalMatch,
                           QRegularExpression::DontCheckSubjectStringMatchOption);
        if (!match.hasMatch())
            return std::nullopt;
        const QStringView passed = QStringView(decoded).first(match.capturedStart());
        at = std::min<std::size_t>(
            decoded.size() == std::ssize(text) ? passed.size() : passed.toUtf8().size(), text.size());
    }
    const std::string_view above = std::string_view(text).substr(0, at);
    const std::string_view rest = std::string_view(text).substr(above.rfind('\n') + 1);
    return Found{.line = static_cast<int>(std::ranges::count(above, '\n')),
                 .text = toQString(trimmed(rest.substr(0, rest.find('\n'))))};
}

Result<std::optional<TextSearch::Found>> TextSearch::searchDefinitions(std::string_view text,
                                                                       const Change& version) const {
    const bool goesOn = trace_->timeline().parts()[version.part].kind == PartKind::NamedMetadata;
    const DefinitionLookup lookup = TRY(trace_->definitionsAt(version.step));
    std::unordered_set<std::uint64_t> seen;
    for (std::vector<Reference> open = referencesIn(text); !open.empty();) {
        const Reference reference = open.back();
        open.pop_back();
        const std::string_view definition = seen.insert(reference.key()).second ? lookup(reference) : "";
        if (const std::optional<Found> found =
                definition.empty() ? std::nullopt : search(std::string(definition)))
            return Found{.text = found->text};
        if (goesOn)
            std::ranges::copy(referencesIn(definition), std::back_inserter(open));
    }
    return std::nullopt;
}

Result<std::optional<TextSearch::Found>> TextSearch::searchVersion(const Change* version) {
    if (version == nullptr)
        return std::nullopt;
    if (const auto known = known_.find(version); known != known_.end())
        return known->second;
    const std::optional<Found> found = TRY(searchText(*TRY(trace_->sharedText(*version)), *version));
    return known_[version] = found;
}

Result<std::optional<TextSearch::Found>> TextSearch::searchText(const std::string& text,
                                                                const Change& version) const {
    const std::optional<Found> found = search(text);
    return !found && inDefinitions_ ? searchDefinitions(text, version) : found;
}

bool TextSearch::isWanted(const Part& part) const {
    return breakpoint_.function.isEmpty() || (part.isCode() && part.name == breakpoint_.function);
}

/// A thread takes a whole part, since each version is made from the one before. An error is left for later.
void TextSearch::readAhead(Stretch stretch, const std::stop_token& stop) {
    const Timeline& timeline = trace_->timeline();
    const auto [first, last] = std::minmax(stretch.first, stretch.last);
    std::atomic<std::size_t> nextPart = 0;
    const auto work = [&, first = first, last = last] {
        decltype(known_) results;
        for (std::size_t part = 0; (part = nextPart++) < timeline.parts().size() && !stop.stop_requested();) {
            std::vector<const Change*> versions;
            for (const int index : timeline.parts()[part].changes)
                if (const Change& version = timeline.change(index);
                    version.step >= first && version.step <= last && version.text > 0)
                    versions.push_back(&version);
            if (isWanted(timeline.parts()[part]))
                std::ignore = trace_->readEach(versions, [&](const Change& version, const std::string& text) {
                    if (const Result<std::optional<Found>> found = searchText(text, version))
                        results[&version] = *found;
                });
        }
        return results;
    };
    std::vector<std::future<decltype(known_)>> threads(
        std::clamp(QThread::idealThreadCount(), 1, kMostThreads));
    for (auto& thread : threads)
        thread = std::async(std::launch::async, work);
    for (auto& thread : threads)
        known_.merge(thread.get());
}

Result<std::vector<Hit>> TextSearch::operator()(int step) {
    const Timeline& timeline = trace_->timeline();
    std::vector<Hit> hits;
    for (const Change& change : timeline.changesOf(step)) {
        const Part& part = timeline.parts()[change.part];
        const auto versionAt = [&](int at) {
            return part.isCode() ? timeline.codeAt(part.name, at) : timeline.versionAt(change.part, at);
        };
        const Change* now = versionAt(step);
        // Once a function has machine code, that stands for it.
        if ((now != nullptr && now != &change) || !isWanted(part))
            continue;
        const std::optional<Found> before = TRY(searchVersion(versionAt(step - 1)));
        const std::optional<Found> after = TRY(searchVersion(now));
        if (before.has_value() == after.has_value())
            continue;
        const Found found = after.value_or(before.value_or(Found()));
        Hit& hit = hits.emplace_back(Hit{.step = step,
                                         .event = after ? "appears" : "disappears",
                                         .part = part.name,
                                         .detail = found.text});
        if (part.isCode() && found.line != kNone)
            hit.line = {.function = part.name, .side = after ? After : Before, .line = found.line};
    }
    return hits;
}

} // namespace irscope
