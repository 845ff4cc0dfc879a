#pragma once

#include "compute/core/vector.h"

#include <vtkShaderProgram.h>
#include <vtkTextureObject.h>

#include <glm/gtc/type_ptr.hpp>

namespace kerma::render {

inline void set(vtkShaderProgram& program, const char* name, double value) {
    program.SetUniformf(name, static_cast<float>(value));
}

inline void set(vtkShaderProgram& program, const char* name, const glm::vec2& value) {
    program.SetUniform2f(name, glm::value_ptr(value));
}

inline void set(vtkShaderProgram& program, const char* name, const DVec3& value) {
    program.SetUniform3f(name, glm::value_ptr(value));
}

inline void set(vtkShaderProgram& program, const char* name, glm::mat4 value) {
    program.SetUniformMatrix4x4(name, glm::value_ptr(value));
}

inline void set(vtkShaderProgram& program, const char* name, vtkTextureObject* texture) {
    texture->Activate();
    program.SetUniformi(name, texture->GetTextureUnit());
}

} // namespace kerma::render
