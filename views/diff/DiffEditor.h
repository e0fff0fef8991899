// One column of a diff. It shows wrapped and shortened lines, but searches and copies whole ones.
#pragma once

#include "core/diff/DiffLayout.h"
#include "views/text/CodeView.h"

namespace irscope {

class DiffEditor : public CodeView {
    Q_OBJECT

public:
    /// A column of the margin, before the line numbers. The layout's `noteWidth` is the sum of their widths.
    struct Note {
        int width = 0;
        /// `origin` is a line of the recorded text.
        std::function<QString(int section, Side side, int origin)> textAt;
    };
    using Notes = std::vector<Note>;

    /// The layout must outlive the editor.
    DiffEditor(const QString& name, const DiffLayout& layout, Side column);

    /// Call it whenever the layout has changed.
    void fill(const Notes& notes);
    void showNotes(const Notes& notes);

    /// These two take any line of an entry, and act on the whole entry.
    void shadeEntry(int line, Shade shade);
    void markRecorded(int line, Span span, Mark mark);

    /// Selects bytes of the entry's recorded text, and brings them into sight.
    void revealRecorded(int line, Span span);

    std::vector<Match> matchesOf(const Matcher& matcher) const override;

protected:
    QMimeData* toMimeData(const QByteArray& text, bool rectangular) const override;

private:
    Match joined(const std::vector<DiffLayout::Place>& places) const;
    std::string stylesAt(int line);
    Margin marginWith(const Notes& notes) const;

    const DiffLayout& layout_;
    Side column_;
    int styledEntry_ = kNone; ///< by its first line
    std::string styles_;      ///< of its whole text
};

} // namespace irscope
