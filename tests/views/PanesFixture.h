// What the tests of the panes beside the diff share.
#pragma once

#include "tests/views/WindowFixture.h"

#include <QLabel>

namespace irscope::test {

class PanesTest : public WindowTest {
protected:
    /// The lines that a link has lit.
    std::string litIn(const QString& editorName) {
        const auto& editor = find<CodeView>(editorName);
        std::string lines;
        for (int line = 0; line < editor.lines(); ++line)
            if (editor.hasShade(line, CodeView::Shade::Linked))
                lines.append(editor.lineText(line)).push_back('\n');
        return lines;
    }

    std::string label(const QString& name) { return find<QLabel>(name).text().toStdString(); }
};

} // namespace irscope::test
