// A Vulkan shader in the window.
#include "core/engines/mesa/Driver.h"
#include "tests/views/PanesFixture.h"

namespace irscope::test {
namespace {

using testing::HasSubstr;

using ShaderWindow = PanesTest;

TEST_F(ShaderWindow, TheExampleIsSteppedThroughToItsAssembly) {
    REQUIRE_MESA();
    open(example("tonemap.frag"), {}, "glslang");
    EXPECT_THAT(notices(), HasSubstr("stand-ins for the other stages"));
    EXPECT_THAT(textOf("Source"), HasSubstr("compress"));

    std::string shown;
    for (int step = 1; step < timeline().stepCount(); ++step) {
        session().selectStep(step);
        settle();
        shown += textOf("After");
    }
    for (const char* ofOneForm : {"OpImageSampleImplicitLod", "(sampler)", "p_logical_start", "s_endpgm"})
        EXPECT_THAT(shown, HasSubstr(ofOneForm));
    EXPECT_THAT(textOf("Assembly"), HasSubstr("s_endpgm"));
}

} // namespace
} // namespace irscope::test
