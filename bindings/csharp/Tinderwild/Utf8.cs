#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Tinderwild
{
    /// <summary>A pointer to UTF-8 in a struct. The library's own are static; free those that you allocate.</summary>
    public readonly struct TextPointer
    {
        private readonly IntPtr address;

        internal TextPointer(IntPtr address) => this.address = address;

        public static TextPointer Allocate(string text) => new TextPointer(Marshal.StringToCoTaskMemUTF8(text));

        public void Free() => Marshal.FreeCoTaskMem(address);

        public override string? ToString() => address == IntPtr.Zero ? null : Marshal.PtrToStringUTF8(address);
    }

    /// <summary>A string as C takes it, for the length of one call and with no garbage.</summary>
    internal readonly unsafe ref struct Utf8
    {
        public const int StackSize = 256;

        public readonly byte* Address;
        private readonly bool isAllocated;

        /// <summary>The scratch memory must be on the stack, where it cannot move.</summary>
        public Utf8(string? text, Span<byte> scratch)
        {
            int size = text == null ? 0 : SizeOf(text);
            isAllocated = size > scratch.Length;
            fixed (byte* onStack = scratch)
            {
                Address = text == null ? null : isAllocated ? (byte*)Marshal.AllocHGlobal(size) : onStack;
            }
            if (text != null)
            {
                Address[Encoding.UTF8.GetBytes(text.AsSpan(), new Span<byte>(Address, size))] = 0;
            }
        }

        public void Dispose()
        {
            if (isAllocated)
            {
                Marshal.FreeHGlobal((IntPtr)Address);
            }
        }

        public static T Store<T>(string text) where T : unmanaged
        {
            if (SizeOf(text) > sizeof(T))
            {
                throw new ArgumentException($"'{text}' is too long; it may have {sizeof(T) - 1} bytes.", nameof(text));
            }
            T stored = default;
            Encoding.UTF8.GetBytes(text.AsSpan(), new Span<byte>(&stored, sizeof(T)));
            return stored;
        }

        public static string Load<T>(T stored) where T : unmanaged => Decode(new ReadOnlySpan<byte>(&stored, sizeof(T)));

        public static string Decode(ReadOnlySpan<byte> bytes)
        {
            int end = bytes.IndexOf((byte)0);
            return Encoding.UTF8.GetString(end < 0 ? bytes : bytes.Slice(0, end));
        }

        private static int SizeOf(string text)
        {
            if (text.IndexOf('\0') >= 0)
            {
                throw new ArgumentException("A text cannot hold the character U+0000.", nameof(text));
            }
            return Encoding.UTF8.GetByteCount(text) + 1;
        }
    }
}
