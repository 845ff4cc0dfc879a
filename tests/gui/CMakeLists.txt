find_package(Qt6 REQUIRED COMPONENTS Test)

kerma_sources(sources .)
add_executable(gui_tests ${sources})
target_link_libraries(gui_tests PRIVATE kerma_gui kerma_test_support Qt6::Test)
target_compile_options(gui_tests PRIVATE -O0 -U_FORTIFY_SOURCE -fpch-preprocess)
target_precompile_headers(gui_tests PRIVATE <QtWidgets> <QTest> <gtest/gtest.h> <fmt/format.h>
    <glm/glm.hpp>)

set(on_virtual_screen xvfb-run -a -s "-screen 0 2800x1600x24")
add_test(NAME gui_tests COMMAND ${on_virtual_screen} $<TARGET_FILE:gui_tests> --gtest_brief=1)
set_tests_properties(gui_tests PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=xcb)
