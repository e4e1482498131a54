// The shapes of the engines' types that the guides use, so that the guides' calls to Tinderwild are compiled.
// They do nothing, and prove nothing about the engines.
namespace UnityEngine
{
    public class MonoBehaviour { }
    public class Mesh { }
    public class Material { }
    public struct Ray { }
    public struct Vector3 { public float x, y, z; }
    public struct RaycastHit { public Vector3 point; }
    public static class Time { public static float deltaTime; }

    public struct Matrix4x4
    {
        public static Matrix4x4 identity;
        public float this[int row, int column] { set { } }
    }

    public class Camera
    {
        public static Camera main;
        public Ray ScreenPointToRay(Vector3 position) => default;
    }

    public static class Input
    {
        public static Vector3 mousePosition;
        public static bool GetMouseButtonDown(int button) => false;
    }

    public static class Physics
    {
        public static bool Raycast(Ray ray, out RaycastHit hit) => throw null;
    }

    public static class Graphics
    {
        public static void DrawMeshInstanced(Mesh mesh, int part, Material material, Matrix4x4[] matrices, int count) { }
    }
}

namespace Godot
{
    public class ExportAttribute : System.Attribute { }
    public class Mesh { }
    public struct Vector2 { }
    public struct Vector3 { public float X, Y, Z; }
    public class InputEvent { }
    public enum MouseButton { Left }
    public class InputEventMouseButton : InputEvent { public bool Pressed; public MouseButton ButtonIndex; public Vector2 Position; }
    public class Viewport { public Camera3D GetCamera3D() => null; }

    public struct Plane
    {
        public static Plane PlaneXZ;
        public Vector3? IntersectsRay(Vector3 from, Vector3 direction) => null;
    }

    public class Camera3D
    {
        public Vector3 ProjectRayOrigin(Vector2 point) => default;
        public Vector3 ProjectRayNormal(Vector2 point) => default;
    }

    public class MultiMesh
    {
        public enum TransformFormatEnum { Transform3D }
        public TransformFormatEnum TransformFormat;
        public Mesh Mesh;
        public int InstanceCount;
        public float[] Buffer;
    }

    public class MultiMeshInstance3D
    {
        public MultiMesh Multimesh;
        public Viewport GetViewport() => null;
        public virtual void _EnterTree() { }
        public virtual void _ExitTree() { }
        public virtual void _Process(double delta) { }
        public virtual void _UnhandledInput(InputEvent input) { }
    }
}
