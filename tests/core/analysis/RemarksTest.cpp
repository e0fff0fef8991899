#include "core/remarks/Remarks.h"
#include "tests/support/Fixtures.h"

namespace irscope::test {
namespace {

TEST(Remarks, NameEachOverloadThoughOneSymbolStartsTheOther) {
    const ShortNames names({"_Z1fi", "_Z1fii"});
    EXPECT_EQ(Remark{.message = "'_Z1fi' inlined into '_Z1fii'"}.readableMessage(names),
              u'\'' + names("_Z1fi") + "' inlined into 'f(int, int)'");
}

} // namespace
} // namespace irscope::test
