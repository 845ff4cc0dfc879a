find_package(Qt6 REQUIRED COMPONENTS Widgets Svg)

# An object library, because workspaces register themselves and nothing else refers to them.
kerma_sources(sources .)
add_library(kerma_gui OBJECT ${sources})
set_target_properties(kerma_gui PROPERTIES AUTOMOC ON)
target_link_libraries(kerma_gui PUBLIC kerma_render kerma_study Qt6::Widgets PRIVATE Qt6::Svg)

# Qt does the heavy work here, so optimising would only lengthen the build.
target_compile_options(kerma_gui PRIVATE -O0 -U_FORTIFY_SOURCE -fpch-preprocess)
target_precompile_headers(kerma_gui PRIVATE <QtWidgets> <fmt/format.h> <glm/glm.hpp>)

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(kerma_gui icons PREFIX /icons BASE ${PROJECT_SOURCE_DIR}/resources/icons
    FILES ${icons})
