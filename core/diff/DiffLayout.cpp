#include "core/diff/DiffLayout.h"

#include "core/diff/Brief.h"
#include "core/diff/Wrapping.h"

#include <ranges>

namespace irscope {
namespace {

using Kind = ShownLine::Kind;

constexpr int kMinSideWidth = 80;
/// The gaps beside the margin, and room for the caret at the end of a line.
constexpr int kPadding = 3;

/// Where all is new, or nothing is, a second column would show nothing of its own.
bool needsOneColumn(const std::vector<Section>& sections) {
    return std::ranges::all_of(sections, [](const Section& section) {
        return section.diff.empty() || section.diff.sides[Before].lines.empty();
    });
}

std::uint32_t sizeOf(std::string_view text) {
    return static_cast<std::uint32_t>(text.size());
}

} // namespace

DiffLayout::DiffLayout(Content content, const Options& options)
    : content_(std::move(content)), options_(options) {
    chooseColumns();
    const Folding folding{.unified = unified_,
                          .folded = options.folded,
                          .titles = content_.titles,
                          .opened = content_.opened,
                          .kept = content_.kept};
    std::optional<Brief> brief;
    for (const ShownLine& shown : folding.layOut(sections())) {
        const Diff& diff = sections()[shown.section].diff;
        if (!brief || entries_.back().shown.section != shown.section)
            brief.emplace(diff);
        Entry& entry = entries_.emplace_back(Entry{.shown = shown, .firstLine = lineCount()});
        for (const Side column : {Before, After}) {
            const Side side = unified_ ? shown.side : column;
            if (shown.kind != Kind::Row || (unified_ && column == Before) ||
                diff.rows[shown.row].line[side] == kNone)
                continue;
            Edits& edits = entry.edits[column];
            if (unified_ && side == Before)
                edits = diff.rows[shown.row].renumbering;
            if (options.brief && !content_.unabridged.contains({shown.section, shown.row}))
                edits = merged(merged(std::move(edits), brief->editsOf(shown.row, side)),
                               demanglingOf(diff.textAt(shown.row, side), *diff.sides[side].dialect,
                                            diff.rows[shown.row].marks[side], *content_.names));
        }
        addLines();
    }
}

void DiffLayout::chooseColumns() {
    for (const Section& section : sections()) {
        numberWidth_ =
            std::max(numberWidth_, static_cast<int>(std::to_string(section.diff.rows.size()).size()));
        hasMoves_ = hasMoves_ || std::ranges::any_of(section.diff.rows, &Diff::Row::isMove);
    }
    marginWidth_ = std::max(numberWidth_ * (hasMoves_ ? 2 : 1) + 1, 2) + options_.noteWidth;
    unified_ = isUnifiedByChoiceOrWidth() || needsOneColumn(sections());
    textWidth_ = (unified_ ? options_.room : options_.room / 2 - 1) - marginWidth_ - kPadding;
}

/// It goes by a margin of the usual width, so that the columns do not come and go from step to step.
bool DiffLayout::isUnifiedByChoiceOrWidth() const {
    constexpr int kUsualMargin = 7;
    return options_.unified.value_or(options_.room / 2 - 1 - kUsualMargin - options_.noteWidth - kPadding <
                                     kMinSideWidth);
}

/// For the last entry.
void DiffLayout::addLines() {
    const int first = lineCount();
    entryOfLine_.push_back(static_cast<int>(entries_.size()) - 1);
    for (const Side column : {Before, After}) {
        const std::string text = unified_ && column == Before ? std::string() : shownTextAt(column, first);
        for (const Span piece : wrap(text, textWidth_)) {
            texts_[column].append(piece.begin > 0 ? kWrapIndent : 0, ' ');
            texts_[column].append(text, piece.begin, piece.end - piece.begin).push_back('\n');
            pieces_[column].push_back(piece);
        }
    }
    const std::size_t count = std::max(pieces_[Before].size(), pieces_[After].size());
    entryOfLine_.resize(count, entryOfLine_.back());
    for (const Side column : {Before, After}) {
        const std::uint32_t end = pieces_[column].back().end;
        texts_[column].append(count - pieces_[column].size(), '\n');
        pieces_[column].resize(count, {.begin = end, .end = end});
    }
}

std::string DiffLayout::headingOf(Side column, const ShownLine& shown) const {
    const Section& section = sections()[shown.section];
    if (shown.kind == Kind::Fold) {
        const bool isWhole = shown.rowCount == std::ssize(section.diff.rows);
        return "⋯ " + std::to_string(shown.rowCount) +
               (isWhole ? " lines of a library's or the compiler's function" : " unchanged lines");
    }
    const QString symbol = section.symbol();
    const QString title =
        options_.brief && !symbol.isEmpty() ? u'@' + (*content_.names)(symbol) : section.title;
    return title.simplified().toStdString() +
           (section.diff.empty() || column == Before ? "" : "   " + section.diff.counts().toString());
}

int DiffLayout::endLineOf(int line) const {
    const std::size_t next = entryOfLine_[line] + 1;
    return next < entries_.size() ? entries_[next].firstLine : lineCount();
}

int DiffLayout::stepAt(Side column, int line) const {
    const Subject& subject = sectionAt(line).subject;
    return sideAt(column, line) == Before ? subject.from : subject.to;
}

const Excerpt::Line* DiffLayout::excerptLineAt(Side column, int line) const {
    const int index = isRow(line) ? rowAt(line).line[sideAt(column, line)] : kNone;
    return index != kNone ? &diffAt(line).sides[sideAt(column, line)].lines[index] : nullptr;
}

std::string_view DiffLayout::recordedTextAt(Side column, int line) const {
    const Excerpt::Line* recorded = excerptLineAt(column, line);
    return recorded != nullptr ? recorded->text : std::string_view();
}

std::string DiffLayout::shownTextAt(Side column, int line) const {
    const Entry& entry = entries_[entryOfLine_[line]];
    return isRow(line) ? edited(recordedTextAt(column, line), entry.edits[column])
                       : headingOf(column, entry.shown);
}

std::uint32_t DiffLayout::indentationAt(Side column, int line) const {
    const Span piece = pieceAt(column, line);
    return piece.begin > 0 && piece.end > piece.begin ? kWrapIndent : 0;
}

std::string DiffLayout::labelAt(Side column, int line) const {
    if (excerptLineAt(column, line) == nullptr)
        return {};
    const Side side = sideAt(column, line);
    const Diff::Row& row = rowAt(line);
    const auto padded = [&](std::string number) {
        number.resize(hasMoves_ ? numberWidth_ : 0, ' ');
        return number;
    };
    if (line != firstLineOf(line))
        return indentationAt(column, line) > 0 ? "↳" + padded({}) : std::string();
    const std::string number = std::to_string(row.line[side] + 1);
    if (!row.isMove())
        return number + (!row.changed ? " " : side == Before ? "−" : "+") + padded({});
    const Diff::Row& other = diffAt(line).rows[row.otherEnd];
    return number + (row.otherEnd > entryAt(line).row ? "↓" : "↑") +
           padded(std::to_string(other.line[side == Before ? After : Before] + 1));
}

std::uint32_t DiffLayout::recordedOffsetAt(Side column, int line, int offset) const {
    const Span piece = pieceAt(column, line);
    const std::uint32_t shown = std::min(
        piece.begin + std::max<int>(offset - static_cast<int>(indentationAt(column, line)), 0), piece.end);
    const Edits& edits = entries_[entryOfLine_[line]].edits[column];
    return std::min(spanBefore(edits, {.begin = shown, .end = shown}).begin,
                    sizeOf(recordedTextAt(column, line)));
}

std::vector<DiffLayout::Place> DiffLayout::placesOfRecorded(Side column, int line, Span span) const {
    return placesOfShown(column, line, spanAfter(entries_[entryOfLine_[line]].edits[column], span));
}

std::vector<DiffLayout::Place> DiffLayout::placesOfShown(Side column, int line, Span span) const {
    // The last line of the entry that has text in this column also takes what lies beyond its end.
    const std::span pieces =
        std::span(pieces_[column]).subspan(firstLineOf(line), endLineOf(line) - firstLineOf(line));
    const auto lineOf = [&](std::uint32_t end) {
        const auto piece = std::ranges::lower_bound(pieces, std::min(end, pieces.back().end), {}, &Span::end);
        return firstLineOf(line) + static_cast<int>(piece - pieces.begin());
    };
    std::vector<Place> places;
    for (int at = lineOf(span.begin + 1); at <= lineOf(std::max(span.end, span.begin + 1)); ++at) {
        const Span piece = pieceAt(column, at);
        const auto offsetOf = [&](std::uint32_t byte) {
            return std::clamp(byte, piece.begin, piece.end) - piece.begin + indentationAt(column, at);
        };
        places.push_back({.line = at, .span = {.begin = offsetOf(span.begin), .end = offsetOf(span.end)}});
    }
    return places;
}

std::string DiffLayout::copy(Side column, int firstLine, int firstOffset, int lastLine,
                             int lastOffset) const {
    std::string text;
    for (int line = firstLine; line <= std::min(lastLine, lineCount() - 1); line = endLineOf(line)) {
        const bool isLast = lastLine < endLineOf(line);
        if (isLast && lastLine == firstLineOf(line) && lastOffset == 0)
            break;
        const ShownLine& shown = entryAt(line);
        if (shown.kind == Kind::Title) {
            text += sectionAt(line).title.toStdString() + (isLast ? "" : "\n");
        } else if (shown.kind == Kind::Fold) {
            for (int row = shown.row; row < shown.row + shown.rowCount; ++row)
                if (diffAt(line).rows[row].line[sideAt(column, line)] != kNone)
                    text.append(diffAt(line).textAt(row, sideAt(column, line))).push_back('\n');
        } else if (const Excerpt::Line* recorded = excerptLineAt(column, line)) {
            const bool startsInside = line == firstLine && (firstOffset > 0 || line != firstLineOf(line));
            const Span span{.begin = startsInside ? recordedOffsetAt(column, line, firstOffset) : 0,
                            .end = isLast ? recordedOffsetAt(column, lastLine, lastOffset)
                                          : sizeOf(recorded->text)};
            const std::span<const Edit> numbers =
                unified_ && shown.side == Before ? rowAt(line).renumbering : std::span<const Edit>();
            const Span wanted = spanAfter(numbers, span);
            text.append(edited(recorded->text, numbers), wanted.begin, wanted.end - wanted.begin);
            text += isLast ? "" : "\n";
        }
    }
    return text;
}

int DiffLayout::lineShowing(RowAddress row, Side side) const {
    int found = 0;
    const auto sectionOf = [](const Entry& entry) { return entry.shown.section; };
    for (const Entry& entry : std::ranges::equal_range(entries_, row.first, {}, sectionOf)) {
        const ShownLine& shown = entry.shown;
        if (shown.kind == Kind::Title || row.second < shown.row || row.second >= shown.row + shown.rowCount)
            continue;
        found = entry.firstLine;
        if (shown.side == side)
            break;
    }
    return found;
}

} // namespace irscope
