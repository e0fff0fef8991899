// Diffs as the lines of one or two columns: folded, shortened and wrapped, with the columns kept level.
//
// An entry is a title, a fold or a row of a diff. It takes as many lines as its longer column needs.
#pragma once

#include "core/diff/Folding.h"
#include "core/ir/names/ShortNames.h"

#include <memory>

namespace irscope {

class DiffLayout {
public:
    using Sections = std::shared_ptr<const std::vector<Section>>;

    /// What the user and the size of the view decide.
    struct Options {
        int room = 1000;             ///< how many characters fit side by side, margins included
        std::optional<bool> unified; ///< by default, if a side would have under 80 characters
        bool folded = true;
        bool brief = true;
        int noteWidth = 0; ///< of the further columns in the margin

        bool operator==(const Options&) const = default;
    };

    /// What is shown, and which of its rows have been asked for.
    struct Content {
        Sections sections = std::make_shared<std::vector<Section>>();
        std::shared_ptr<const ShortNames> names = std::make_shared<ShortNames>();
        bool titles = true;
        std::set<RowAddress> opened;     ///< a fold that holds one of these is not made
        std::set<RowAddress> kept;       ///< these are shown as if they had changed
        std::set<RowAddress> unabridged; ///< these are not made brief
    };

    /// Bytes of one line of a column.
    struct Place {
        int line = 0;
        Span span;
    };

    DiffLayout() = default;
    DiffLayout(Content content, const Options& options);

    const Content& content() const { return content_; }
    const Options& options() const { return options_; }
    const std::vector<Section>& sections() const { return *content_.sections; }

    /// A unified diff has only the column `After`.
    bool isUnified() const { return unified_; }
    bool isUnifiedByChoiceOrWidth() const;
    int marginWidth() const { return marginWidth_; }
    int textWidth() const { return textWidth_; }
    const std::string& text(Side column) const { return texts_[column]; }

    int lineCount() const { return static_cast<int>(entryOfLine_.size()); }
    const ShownLine& entryAt(int line) const { return entries_[entryOfLine_[line]].shown; }
    int firstLineOf(int line) const { return entries_[entryOfLine_[line]].firstLine; }
    int endLineOf(int line) const;
    bool isRow(int line) const { return line < lineCount() && entryAt(line).kind == ShownLine::Kind::Row; }
    Side sideAt(Side column, int line) const { return unified_ ? entryAt(line).side : column; }
    const Section& sectionAt(int line) const { return sections()[entryAt(line).section]; }
    const Diff& diffAt(int line) const { return sectionAt(line).diff; }
    const Diff::Row& rowAt(int line) const { return diffAt(line).rows[entryAt(line).row]; }
    int stepAt(Side column, int line) const;

    /// Null unless that column has a line of the text in this entry.
    const Excerpt::Line* excerptLineAt(Side column, int line) const;

    /// The entry's text as it was recorded, and as it is shown but not yet wrapped.
    std::string_view recordedTextAt(Side column, int line) const;
    std::string shownTextAt(Side column, int line) const;

    /// Which bytes of the shown text this line has, after its indentation.
    Span pieceAt(Side column, int line) const { return pieces_[column][line]; }
    std::uint32_t indentationAt(Side column, int line) const;

    /// The lines' number, with a sign that tells changes apart without colour. For a move, the sign is an
    /// arrow towards the other end, whose number follows.
    std::string labelAt(Side column, int line) const;

    /// From a byte of a line to the byte of the recorded text.
    std::uint32_t recordedOffsetAt(Side column, int line, int offset) const;

    /// From bytes of an entry's recorded or shown text to the lines that have them. There is at least one.
    std::vector<Place> placesOfRecorded(Side column, int line, Span span) const;
    std::vector<Place> placesOfShown(Side column, int line, Span span) const;

    /// The whole text between two bytes of a column: unwrapped, with what is hidden or folded away.
    std::string copy(Side column, int firstLine, int firstOffset, int lastLine, int lastOffset) const;

    /// The first line of a row, or of the fold that hides it.
    int lineShowing(RowAddress row, Side side) const;

private:
    struct Entry {
        ShownLine shown;
        int firstLine = 0;
        std::array<Edits, 2> edits; ///< by column
    };

    void chooseColumns();
    void addLines();
    std::string headingOf(Side column, const ShownLine& shown) const;

    Content content_;
    Options options_;
    bool unified_ = true;
    int numberWidth_ = 1;
    bool hasMoves_ = false;
    int marginWidth_ = 0;
    int textWidth_ = 0;
    std::vector<Entry> entries_;
    std::vector<int> entryOfLine_;
    std::array<std::vector<Span>, 2> pieces_;
    std::array<std::string, 2> texts_;
};

} // namespace irscope
