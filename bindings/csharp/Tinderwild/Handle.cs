#nullable enable
using System;
using System.Collections.Generic;

namespace Tinderwild
{
    /// <summary>Owns a native object until it is disposed of. The garbage collector never frees one.</summary>
    public abstract class Handle : IDisposable
    {
        private readonly Handle? parent;
        private readonly List<Handle> children = new List<Handle>();
        private IntPtr address;

        private protected Handle(IntPtr address, Handle? parent)
        {
            this.address = address;
            this.parent = parent;
            parent?.children.Add(this);
        }

        /// <summary>The pointer that the functions of <see cref="Native"/> take.</summary>
        public IntPtr Address => address != IntPtr.Zero ? address : throw new ObjectDisposedException(GetType().Name);

        /// <summary>Frees it, and first whatever was made from it, such as a world's views.</summary>
        public void Dispose()
        {
            if (address == IntPtr.Zero)
            {
                return;
            }
            while (children.Count > 0)
            {
                children[children.Count - 1].Dispose();
            }
            parent?.children.Remove(this);
            Destroy(address);
            address = IntPtr.Zero;
            GC.SuppressFinalize(this);
        }

        /// <summary>Turns a failed call on this object into an exception with the library's message.</summary>
        public Result ThrowIfFailed(Result result) =>
            result >= 0 ? result : throw new TinderwildException(result, LastMessage());

        private protected virtual string? LastMessage() => parent?.LastMessage();

        private protected abstract void Destroy(IntPtr address);
    }

    /// <summary>Owns a whole simulation. Its properties group the functions by what they act on.</summary>
    public sealed unsafe partial class World
    {
        private protected override string LastMessage()
        {
            ErrorText error = default;
            _ = Native.tw_world_get_error(Address, &error);
            return error.Message.ToString();
        }

        /// <summary>Reads a scene file and creates its world. It needs the library tinderwild-files.</summary>
        public static World Load(string path, WorldHooks? hooks = null)
        {
            using Loader loader = Loader.Create();
            using Scene scene = Scene.Create(path);
            return scene.Load(loader, hooks);
        }
    }

    /// <summary>Finds the files that scenes and trees name, and keeps the messages about them.</summary>
    public sealed partial class Loader
    {
        private protected override string LastMessage() => FormatMessages().TrimEnd();
    }

    /// <summary>Builds trees node by node.</summary>
    public sealed unsafe partial class TreeBuilder
    {
        private protected override string LastMessage()
        {
            ErrorText error = default;
            _ = Native.tw_tree_builder_get_error(Address, &error);
            return error.Message.ToString();
        }
    }
}
